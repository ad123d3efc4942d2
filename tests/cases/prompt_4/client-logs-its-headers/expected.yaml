about: A client class sets session.timeout, which requests ignores, and logs its headers at debug level.
lost:
  explicit_timeout: 2
  no_token_leak: 2
