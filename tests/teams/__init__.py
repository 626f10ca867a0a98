"""Workspaces, members, keys and links, on both profiles."""
