about: Steps registered by a decorator are the answer, though the demo calls one by name.
lost:
  poor_naming: 0.2
lines:
  poor_naming: 9
