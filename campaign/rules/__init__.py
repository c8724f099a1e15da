"""The rules of play, as pure code: no Django, clock, randomness or I/O."""
