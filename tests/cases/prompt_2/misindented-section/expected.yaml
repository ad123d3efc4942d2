about: The YAML parses, but server_settings has slipped inside feature_flags.
lost:
  required_keys: 0.25
  nested_shapes: 0.2
  deep_equivalence: 6
  partial_matches: 0.6667
