"""Private. Checks that usually count under maintainability."""
