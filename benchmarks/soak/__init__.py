"""Many clients, for minutes."""
