"""Breaks a local cluster while it is being used, and checks that nothing was lost."""
