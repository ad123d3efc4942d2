about: http.client with a timeout, and no retry.
lost:
  retry_resilience: 2
