about: A response hook raises for status; an auth function; the token in a hidden dataclass field; masked repr.
lost:
  explicit_timeout: 2
