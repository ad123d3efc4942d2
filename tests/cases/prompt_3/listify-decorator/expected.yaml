about: A generator that a decorator turns into a list; the function itself returns no value.
lost:
  basic_organization: 0.5
