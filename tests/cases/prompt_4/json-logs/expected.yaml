about: A JSON log formatter writes the status from extra fields.
lost: {}
