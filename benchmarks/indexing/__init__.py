"""Indexing, beside the bare encoder."""
