"""Getting in and out with a browser."""
