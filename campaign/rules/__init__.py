"""The games as pure code: no Django, clock, randomness or I/O."""
