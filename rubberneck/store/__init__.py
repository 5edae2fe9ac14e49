"""A run's SQLite file: its requests, the links between them, and its items."""
