"""Ingest's part in backups: it reads out blobs, and makes a project from an archive."""
