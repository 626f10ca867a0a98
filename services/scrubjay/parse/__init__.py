"""Turns a file into passages, observations and properties, and extracts the text of documents."""
