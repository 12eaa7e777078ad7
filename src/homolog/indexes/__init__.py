"""Indexes that are derived from the store, and the searches that use them."""
