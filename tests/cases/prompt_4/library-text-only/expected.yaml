about: Every bad status gets the same words round the text of the library's exception; one bare request with no timeout.
lost:
  retry_resilience: 2
  explicit_timeout: 2
  informative_errors: 1.5
