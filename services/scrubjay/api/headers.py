"""The HTTP headers by which a client describes its connection. Values are percent-encoded."""

# Locks the connection to one project.
PROJECT = "scrubjay-project"
# The workspace that a bare project name means, for a caller who is in several.
WORKSPACE = "scrubjay-workspace"
READ_ONLY = "scrubjay-read-only"
# The program that acts for the caller, as revisions record it.
AGENT = "scrubjay-agent"
# Stands in for a `request_id` argument that was left out.
REQUEST_ID = "idempotency-key"
