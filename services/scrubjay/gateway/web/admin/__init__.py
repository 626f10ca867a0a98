"""Administration, and connecting an agent."""
