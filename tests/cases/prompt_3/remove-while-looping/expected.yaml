about: It removes bad records from the list it loops over, which skips the next; drops the null email.
lost:
  graceful_handling: 1
  id_standardization: some
  email_provider: some
  age_normalization: some
  account_tiers: some
