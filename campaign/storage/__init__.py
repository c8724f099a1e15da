"""The database as a whole: getting it ready, backing it up, and saying what is wrong with it."""
