about: A fluent builder; PATCH; the token under a header name with the wrong spelling.
lost:
  request_structure: 1.3
  bearer_auth: 3
  no_token_leak: 2
  retry_resilience: 2
