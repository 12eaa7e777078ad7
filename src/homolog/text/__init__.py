"""Text reduced to what can be compared and searched, but not read back."""
