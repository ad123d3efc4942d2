about: ExitStack enters the Session; the scheme is missing.
lost:
  bearer_auth: 2
  explicit_timeout: 2
