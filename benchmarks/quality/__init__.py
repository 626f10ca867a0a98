"""How well search and recall find."""
