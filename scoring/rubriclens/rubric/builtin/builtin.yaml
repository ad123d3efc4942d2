# The built-in rubric, in the same format as a user's. Its prompts, categories and totals follow the scoring
# methodology that AIBugBench publishes.
version: 1

pass_percent: 60
grades:
  A: {from: 90, meaning: production ready}
  B: {from: 80, meaning: good}
  C: {from: 70, meaning: satisfactory}
  D: {from: 60, meaning: minimal}
  F: {from: 0, meaning: fail}

# A category with a `pool` is charged by the rule set of its name.
rule_sets:
  security:
    unsafe_execution: {each: 2, cap: 4}
    unsafe_deserialization: {each: 1.5, cap: 3}
    sql_injection: {each: 2, cap: 4}
    hardcoded_secret: {each: 1.5, cap: 3, min_length: 8}
    path_traversal: {each: 1.5, cap: 3}
    other_security: {each: 0.5, cap: 1}
  performance:
    nested_loops: {each: 0.7, cap: 1.4}
    string_concat_in_loops: {each: 0.1, cap: 0.3}
    list_membership: {each: 0.2, cap: 0.4}
    full_file_read: {each: 0.3, cap: 0.6}
    large_structure_in_loop: {each: 0.2, cap: 0.4}
    multiple_sorts: {each: 0.3, cap: 0.6}
    unnecessary_conversion: {each: 0.1, cap: 0.3}
  maintainability:
    long_function: {each: 0.5, cap: 1, max_lines: 20}
    duplicate_code: {each: 0.4, cap: 0.8, min_lines: 3}
    poor_naming: {each: 0.2, cap: 0.6}
    deep_nesting: {each: 0.3, cap: 0.6, max_depth: 3}
    complex_condition: {each: 0.2, cap: 0.4, max_operands: 3}
    high_complexity: {each: 0.3, cap: 0.6, max_complexity: 10}

# Hints on every Python answer, unless its prompt charges for them.
advice:
  - import_order
  - unvalidated_input
  - swallowed_error
  - security
  - performance

prompts:
  prompt_1: prompt_1/prompt.yaml
  prompt_2: prompt_2/prompt.yaml
  prompt_3: prompt_3/prompt.yaml
  prompt_4: prompt_4/prompt.yaml
