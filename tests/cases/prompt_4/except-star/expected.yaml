about: An exception group, and a timeout from a dict with a wrong key.
lost:
  explicit_timeout: 2
  retry_resilience: 2
lines:
  explicit_timeout: 8
