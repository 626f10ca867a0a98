"""Scrubjay beside Basic Memory: the same folder, the same calls and the same encoder, in one run."""
