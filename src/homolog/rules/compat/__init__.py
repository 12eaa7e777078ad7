"""What a plugin needs of a harness, whether the harness has it and allows it, and what installing it would make."""
