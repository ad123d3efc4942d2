about: Sorted OrderedDict copies with an enum for the tier, a time stamp and a random ID; bad records are dropped.
lost: {}
