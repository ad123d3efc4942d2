about: The logger is a class of its own, and Path is used only behind type aliases.
lost:
  logging: 0.75
  uses_pathlib: 0.75
