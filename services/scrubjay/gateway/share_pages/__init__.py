"""What a share link shows to anyone. `teams.shares` makes and ends the links."""
