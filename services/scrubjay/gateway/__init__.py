"""Who is calling and what they may do; MCP and REST over one set of operations."""
