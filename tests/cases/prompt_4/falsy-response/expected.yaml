about: '`if e.response` is false for every bad status, so all four failures read alike.'
lost:
  retry_resilience: 2
  informative_errors: 2
