"""The operations on workspaces, members, keys and share links. The gateway alone writes their tables."""
