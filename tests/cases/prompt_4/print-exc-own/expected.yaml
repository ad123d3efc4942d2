about: The answer prints the traceback of its own exceptions.
lost: {retry_resilience: 2}
