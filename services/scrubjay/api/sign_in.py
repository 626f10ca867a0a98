"""Where a server describes its sign-in service (RFC 9728), and the fields that it adds for `cloud login`."""

METADATA_PATH = "/.well-known/oauth-protected-resource"
CLIENT_ID_FIELD = "scrubjay_login_client_id"
LOGIN_SCOPE_FIELD = "scrubjay_login_scope"

# Where MCP is served. Each is an OAuth resource, with its own metadata, and may be a token's audience.
MCP_PATH, CONNECTOR_PATH, SSE_PATH = "/mcp", "/mcp/connector", "/sse"
MCP_PATHS = (MCP_PATH, CONNECTOR_PATH, SSE_PATH)
