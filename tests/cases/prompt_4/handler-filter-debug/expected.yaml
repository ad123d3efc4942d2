about: A handler's filter masks the token in a debug record.
lost: {}
