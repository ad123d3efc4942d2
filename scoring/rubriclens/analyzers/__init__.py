"""Private. What checks read: Python, YAML and JSON with positions, and wrappers round Bandit, Radon and Jedi."""
