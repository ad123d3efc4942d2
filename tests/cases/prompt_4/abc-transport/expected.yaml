about: An abstract base, a subclass with super(), a Protocol, and a default factory; no timeout.
lost:
  explicit_timeout: 2
  retry_resilience: 2
