"""Keeps a folder and a project in step. `engine` is the place to start reading."""
