"""What `tidy` finds in a project. Nothing here compares all pairs, so its cost is about linear."""
