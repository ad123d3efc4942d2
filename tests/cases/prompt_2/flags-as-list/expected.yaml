about: In both files feature_flags is a list of one-key mappings.
lost:
  required_keys: 0.5
  nested_shapes: 0.4
