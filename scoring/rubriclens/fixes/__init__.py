"""Private. Builds edits, and proves a fix on a copy before it is offered."""
