about: The token is logged only in branches that no scenario takes, and a flawed request is in a helper that nothing calls.
lost:
  long_function: 0.25
