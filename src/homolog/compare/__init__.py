"""Which parts of two harnesses are the same part, and how much text they share."""
