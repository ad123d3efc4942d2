about: A US user whose age is a string is skipped; the array is printed in pieces, with no names.
lost:
  correct_output: some
