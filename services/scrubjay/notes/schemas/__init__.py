"""Schemas: what notes of a type must hold, and what they do hold."""
