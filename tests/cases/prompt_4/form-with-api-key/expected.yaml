about: The records go as a form, and the token in X-API-Key.
lost:
  request_structure: 1.3
  bearer_auth: 3
  no_token_leak: 2
  retry_resilience: 2
