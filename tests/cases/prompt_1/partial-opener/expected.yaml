about: Files are opened through a partial and through one of two openers, and the logger is an inherited property.
lost: {}
