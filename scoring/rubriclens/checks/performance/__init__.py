"""Private. Checks that usually count under performance."""
