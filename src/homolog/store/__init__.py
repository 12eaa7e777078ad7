"""What is kept: audits as JSON, and the SQLite store."""
