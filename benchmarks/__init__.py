"""Measures Scrubjay from outside. docs/search.md and docs/sync.md have the methods and figures."""
