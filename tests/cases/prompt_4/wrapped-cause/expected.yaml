about: The answer's own messages are the causes of a general exception.
lost: {retry_resilience: 2}
