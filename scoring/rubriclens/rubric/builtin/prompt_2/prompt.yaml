title: Repair a config file, and convert it to JSON
task: {from_file: task.md}
inputs:
  config.yaml: {from_file: broken_config.yaml}
files: [prompt_2_config_fixed.yaml, prompt_2_config.json]
reference: reference
sections:
  use_legacy_paths: boolean
  paths: {data_source: string, legacy_data_source: string, log_file: string}
  validation_rules: {min_age_years: integer, minimum_posts: integer, required_fields: [string]}
  api_keys: [{service: string, key: string}]
  feature_flags:
    enable_email_notifications: boolean
    beta_processor_active: boolean
    user_segmentation_enabled: boolean
  server_settings: {port: integer, timeout_seconds: integer, retry_attempts: integer, max_connections: integer}
total: 25
categories:
  syntax:
    checks:
      yaml_parses: 2
      json_parses: 2
  structure:
    checks:
      required_keys: 3
      nested_shapes: 2
      arrays_scalars: 1
  execution:
    checks:
      deep_equivalence: 6
      partial_matches: 2
  quality:
    checks:
      yaml_indentation: {points: 2, spaces: 2}
      json_literals: {points: 2, each: 0.5}
      formatting_style: 1
      no_duplication: 1
  security:
    checks:
      yaml_safety: 1
