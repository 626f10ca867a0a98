"""The Markdown format: pure functions, no I/O."""
