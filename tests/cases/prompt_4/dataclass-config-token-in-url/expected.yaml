about: A dataclass holds the settings, with a timeout of None. The token is in the URL too, and retries do not wait.
lost:
  no_token_leak: 2
  retry_resilience: 1
  explicit_timeout: 2
