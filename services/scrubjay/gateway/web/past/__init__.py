"""What changed: one note's versions, and a project's activity."""
