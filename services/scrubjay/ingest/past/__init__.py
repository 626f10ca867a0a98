"""Reading the journal's old revisions, going back to them, and giving them up."""
