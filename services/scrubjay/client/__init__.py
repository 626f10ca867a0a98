"""The Python SDK, the stdio bridge and folder sync."""
