"""Real servers for the tests and for `make cluster-up`. Not part of the installed package."""
