"""The SQLite store, and the search indexes that are derived from it."""
