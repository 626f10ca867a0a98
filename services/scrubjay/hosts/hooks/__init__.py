"""Hooks that brief an agent when a conversation starts, and save a checkpoint as it goes on."""
