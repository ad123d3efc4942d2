about: It validates the required fields, uses zoneinfo, logs to the log file and compares with >=; it has no try.
lost:
  error_handling: 0.75
