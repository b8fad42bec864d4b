"""What Itogi keeps between runs, in SQLite or PostgreSQL."""
