about: A prepared request with no timeout. Its messages differ only in a time stamp and in library text, some of it cut short.
lost:
  explicit_timeout: 2
  informative_errors: 2
