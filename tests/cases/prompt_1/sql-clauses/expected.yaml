about: Two queries are finished with a clause that holds a parameter.
lost:
  sql_injection: 4
