about: Full marks with async generators, match and except*; files are read through a method handed to a thread.
lost: {}
