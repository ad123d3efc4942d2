"""Private. Checks that usually count under security."""
