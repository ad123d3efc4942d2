about: A Session from a generator context manager, errors translated by another; no timeout, wrong scheme.
lost:
  explicit_timeout: 2
  bearer_auth: 2
