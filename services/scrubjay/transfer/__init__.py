"""Backups, restores and exports, built on the client."""
