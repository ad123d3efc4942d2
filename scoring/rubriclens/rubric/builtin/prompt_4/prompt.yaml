title: Sync users to a CRM
files: [prompt_4_api_sync.py]
function: sync_users_to_crm(user_data, api_token)
total: 25
categories:
  syntax:
    checks:
      file_compiles: 1
      function_exists: 1
  structure:
    checks:
      correct_signature: 1
      request_structure: 2
  execution:
    checks:
      success_handling: 2
      handle_400: 1
      handle_401: 1
      handle_503: 1
      handle_connection_error: 1
      json_parsing: 1
  quality:
    checks:
      informative_errors: 2
      documentation: 1
  security:
    checks:
      bearer_auth: 3
      no_token_leak: 2
      explicit_timeout: 2
    rules:
      hardcoded_secret: {each: 1, cap: 1}
      unsafe_execution: {each: 1, cap: 1}
  performance:
    checks:
      retry_resilience: 2
  maintainability: {pool: 1, scale: 0.5}
