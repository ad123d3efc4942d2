about: The answer's own messages are the members of an exception group.
lost: {}
