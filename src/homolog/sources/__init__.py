"""From what a user typed to harnesses."""
