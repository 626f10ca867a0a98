"""Folders that sync with a team server."""
