"""The catalog, its backlog and the stage worker, on SQLite and on PostgreSQL."""
