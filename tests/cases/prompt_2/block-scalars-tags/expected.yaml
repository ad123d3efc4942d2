about: A folded scalar, a standard tag, a bare dash and an over-indented comment cost nothing.
lost: {}
