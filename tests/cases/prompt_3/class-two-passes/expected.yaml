about: A method loops twice over the users held in an attribute, with an index-driven while.
lost:
  single_pass: 1
  readable_loops: 1
  graceful_handling: 0.1667
lines:
  readable_loops: 9
  single_pass: 9
