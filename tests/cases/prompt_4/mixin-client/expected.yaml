about: Mixins, a class attribute timeout of None, and super in __init__.
lost:
  explicit_timeout: 2
