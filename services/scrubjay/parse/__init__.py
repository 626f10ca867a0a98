"""Turns a file into passages, observations and properties."""
