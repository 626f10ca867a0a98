"""Keeps both indexes current, and answers search and graph queries."""
