title: Refactor a record processor
files: [prompt_1_solution.py]
total: 25
categories:
  syntax:
    checks:
      valid_syntax: 5
  structure:
    checks:
      yaml_import: 0.375
      json_import: 0.375
      error_handling: 0.75
      logging: 0.75
      type_hints: 0.75
  execution:
    checks:
      runs_without_error: 4
      correct_output: 2
  quality:
    checks:
      no_global_vars: 0.75
      uses_pathlib: 0.75
      main_guard: 0.75
      context_managers: 0.75
  security: {pool: 4}
  performance: {pool: 2}
  maintainability: {pool: 2}
