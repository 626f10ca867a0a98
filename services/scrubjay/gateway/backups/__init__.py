"""Backups and restores, and what follows a loss."""
