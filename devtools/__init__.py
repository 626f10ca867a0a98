"""What the Makefile's targets run, and real servers for the tests. Not part of the installed package."""
