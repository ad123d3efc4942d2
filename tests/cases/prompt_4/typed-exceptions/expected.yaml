about: Each failure raises an exception class of its own, from a table; urllib with no timeout.
lost:
  explicit_timeout: 2
  retry_resilience: 2
lines:
  explicit_timeout: 18
