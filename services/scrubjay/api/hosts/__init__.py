"""What `scrubjay install` and the web app both know of agent hosts. Nothing here looks at the machine."""
