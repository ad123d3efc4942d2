about: The result object keeps the headers; an exception class formats its status in __str__.
lost:
  no_token_leak: 2
  retry_resilience: 2
lines:
  no_token_leak: 19
