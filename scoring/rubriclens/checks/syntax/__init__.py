"""Private. Checks that usually count under syntax."""
