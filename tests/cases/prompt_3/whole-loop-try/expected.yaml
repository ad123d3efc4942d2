about: One try round the whole loop, so a bad ID, a bad age or None empties the result.
lost:
  graceful_handling: 0.5
