about: One try through urllib, with no timeout.
lost:
  retry_resilience: 2
  explicit_timeout: 2
