"""Drives Scrubjay from outside, as its users do."""
