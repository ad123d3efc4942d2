about: A table of handler functions and lambdas; token in the query; no retry.
lost:
  no_token_leak: 2
  retry_resilience: 2
