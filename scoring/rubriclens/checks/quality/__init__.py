"""Private. Checks that usually count under quality."""
