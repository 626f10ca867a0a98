"""Accepts, versions and serves files."""
