title: Transform user records
files: [prompt_3_transform.py]
function: transform_and_enrich_users(user_list)
total: 25
categories:
  syntax:
    checks:
      file_compiles: 2
      function_exists: 1
  structure:
    checks:
      correct_signature: 2
      basic_organization: 1
  execution:
    checks:
      function_runs: 2
      id_standardization: 2
      email_provider: 2
      age_normalization: 2
      account_tiers: 3
      graceful_handling: 1
  quality:
    checks:
      try_except: 1
      type_conversions: 1
      readable_loops: 1
  security:
    checks:
      unsafe_constructs: 1
  performance:
    checks:
      single_pass: 1
  maintainability: {pool: 2}
