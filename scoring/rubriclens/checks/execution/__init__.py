"""Private. Checks that usually count under execution."""
