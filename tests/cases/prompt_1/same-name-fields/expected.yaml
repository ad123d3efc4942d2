about: Two classes have a field of one name; the one that is changed does not hold the module-level list.
lost: {}
