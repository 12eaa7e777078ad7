"""What permission rules and settings mean, under each host's own precedence and defaults."""
