"""Costs at ten times the vault, and at 100,000 notes."""
