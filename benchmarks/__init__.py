"""Measures Scrubjay from outside. docs/search.md has the method and the current figures."""
