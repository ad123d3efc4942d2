about: One handler for everything; the failures surface as a KeyError or a library's error.
lost:
  informative_errors: 2
  retry_resilience: 2
