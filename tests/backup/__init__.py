"""Backup, restore, export and reset."""
