about: Lists are searched in fields of a dataclass, a NamedTuple and a TypedDict; the third is past the cap.
lost:
  list_membership: 0.4
