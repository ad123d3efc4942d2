about: The retry happens only because the missing field raises.
lost:
  informative_errors: 1.5
