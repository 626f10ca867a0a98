"""`scrubjay install`: the entry that starts the stdio bridge, in each host's own settings."""
