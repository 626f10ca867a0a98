"""Ways into and out of a project, built on the client."""
