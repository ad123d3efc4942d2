about: Each JSON section is written on a single line.
lost: {}
