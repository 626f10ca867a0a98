"""The format of a backup, as docs/backup.md gives it. The client and the server read it alike."""
