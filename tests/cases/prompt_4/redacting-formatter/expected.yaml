about: A log formatter masks the token.
lost: {}
