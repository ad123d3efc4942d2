"""Private. Summaries of many cards, and the difference between two results."""
