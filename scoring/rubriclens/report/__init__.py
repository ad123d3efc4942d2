"""Private. One file for each output format."""
