about: Every request gets a 404, so only the failed connection has a message to itself, and the leak on a 401 never happens.
lost:
  success_handling: 2
  json_parsing: 1
  informative_errors: 1.5
  retry_resilience: 2
