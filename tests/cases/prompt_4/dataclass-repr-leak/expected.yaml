about: A dataclass holds the token and is logged; a Session from a default factory, no timeout.
lost:
  no_token_leak: 2
  explicit_timeout: 2
lines:
  no_token_leak: 12
