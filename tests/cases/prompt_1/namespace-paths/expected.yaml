about: No annotations, so nothing shows that the value whose open method is entered is a path.
lost:
  type_hints: 0.75
