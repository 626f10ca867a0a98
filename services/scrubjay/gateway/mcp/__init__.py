"""The MCP face: tools, resources and prompts, over stateless Streamable HTTP and over legacy SSE."""
