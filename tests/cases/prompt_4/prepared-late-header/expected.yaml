about: A prepared request gets its header afterwards; itertools.count with a bound.
lost:
  explicit_timeout: 2
