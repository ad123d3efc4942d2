"""Private. Checks that usually count under structure."""
