about: A decorator fills a module-level table, two of five functions have no hints, and the main guard binds a one-letter name.
lost:
  type_hints: 0.3
  no_global_vars: 0.75
  poor_naming: 0.2
