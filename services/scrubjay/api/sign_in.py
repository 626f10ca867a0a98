"""Where a server describes its sign-in service (RFC 9728), and the fields that it adds for `cloud login`."""

METADATA_PATH = "/.well-known/oauth-protected-resource"
CLIENT_ID_FIELD = "scrubjay_login_client_id"
LOGIN_SCOPE_FIELD = "scrubjay_login_scope"
