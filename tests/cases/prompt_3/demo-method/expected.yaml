about: A method that only the guard reaches, on a class that the answer uses, opens a file.
lost: {}
