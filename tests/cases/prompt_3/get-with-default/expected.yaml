about: The default of get() does not help with a null contact, nor with None for a record.
lost:
  graceful_handling: 0.3333
lines:
  graceful_handling: 7
