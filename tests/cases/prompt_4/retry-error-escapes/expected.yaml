about: An adapter of its own supplies the timeout. The RetryError of a lasting 503 is not caught.
lost:
  handle_503: 1
  informative_errors: 0.5
