about: Enum statuses with methods, a result class with a classmethod, no timeout, one try.
lost:
  explicit_timeout: 2
  retry_resilience: 2
