"""Connects agent hosts: their settings, hooks and skills."""
