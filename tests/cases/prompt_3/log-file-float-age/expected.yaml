about: A log file handler, ages as floats, and a sum over the users after the loop.
lost:
  age_normalization: 2
  single_pass: 1
  unsafe_constructs: 1
lines:
  single_pass: 19
  unsafe_constructs: 24
