about: A logging filter masks the token; the status is looked up with a KeyError fallback.
lost: {}
