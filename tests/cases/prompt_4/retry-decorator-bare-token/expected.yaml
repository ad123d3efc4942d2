about: A decorator retries with a wait. The header has no scheme, and logger.exception says the same for every failure.
lost:
  bearer_auth: 2
  informative_errors: 2
