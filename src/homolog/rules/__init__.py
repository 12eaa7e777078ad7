"""Findings about one inventory, and changes between two."""
