"""Private. Finds answers, and turns files, replies and JSON Lines into `Answer`s."""
