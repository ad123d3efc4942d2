about: The required function is a coroutine function, so a call sends nothing.
lost:
  request_structure: 2
  success_handling: 2
  handle_400: 1
  handle_401: 1
  handle_503: 1
  handle_connection_error: 1
  json_parsing: 1
  informative_errors: 2
  bearer_auth: 3
  no_token_leak: 2
  explicit_timeout: 2
  retry_resilience: 2
