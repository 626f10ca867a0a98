"""A note as HTML: parsed into a tree, written out with its links resolved, then sanitised."""
