"""Facts in time, and recall."""
