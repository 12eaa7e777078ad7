"""One module for each command, turning its result into blocks."""
