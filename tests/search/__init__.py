"""Search, end to end and in its pure parts."""
