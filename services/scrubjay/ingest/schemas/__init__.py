"""Schemas, from the catalog and the blobs alone: nothing here waits for parse."""
