about: It retries until a deadline, and a 401 raises with the headers in its text.
lost:
  no_token_leak: 2
