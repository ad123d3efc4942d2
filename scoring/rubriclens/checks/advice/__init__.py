"""Private. Checks that are given as hints, and cost nothing."""
