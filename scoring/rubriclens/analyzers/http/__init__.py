"""Private. The requests that an answer sends: as its source shows them (`source`), and as a run saw them."""
