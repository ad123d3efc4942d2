api_keys:
- key: demo-geocoder-key
  service: geocoder
- key: demo-newsletter-key
  service: newsletter
feature_flags:
- enable_email_notifications: true
- beta_processor_active: false
- user_segmentation_enabled: true
paths:
  data_source: /srv/records/users.json
  legacy_data_source: ./user_data.json
  log_file: ./processor.log
server_settings:
  max_connections: 64
  port: 8443
  retry_attempts: 3
  timeout_seconds: 20
use_legacy_paths: true
validation_rules:
  min_age_years: 21
  minimum_posts: 5
  required_fields:
  - id
  - first_name
  - last_name
  - contact.email
