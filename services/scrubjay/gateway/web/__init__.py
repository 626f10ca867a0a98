"""The web app: server-rendered pages over the same operations, and the same scope, as MCP."""
