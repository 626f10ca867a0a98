"""Each public operation's arguments, reply and errors, declared once."""
