about: The right users, inside an object, so there is no top-level array.
lost:
  correct_output: 2
