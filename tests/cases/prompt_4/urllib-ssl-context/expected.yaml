about: urllib with an SSL context, a form content type by default, and a positional timeout.
lost:
  request_structure: 0.6
  retry_resilience: 2
