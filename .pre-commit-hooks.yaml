- id: rubriclens
  name: Score answers
  description: Runs the changed answers, contained, and fails below full marks. Set `args` for another threshold.
  entry: rubriclens score --format brief
  args: [--fail-under, "100"]
  language: python
  files: (?i)(^|/)prompt_(1_solution\.py|2_config_fixed\.ya?ml|2_config\.json|3_transform\.py|4_api_sync\.py)$
  require_serial: true

- id: rubriclens-rubric
  name: Check rubric files
  description: Reports the mistakes in a changed rubric.
  entry: rubriclens rubric check
  language: python
  files: (^|/)rubriclens\.yaml$
