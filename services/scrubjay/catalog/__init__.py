"""The catalog: tables, migrations and transactions, on SQLite and PostgreSQL."""
