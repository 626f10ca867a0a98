"""tidy, orphans and graph."""
