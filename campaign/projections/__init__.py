"""What is worked out from the log: states, the story's lines and the journal's index. All of it is disposable."""

VERSION = 1
"""Raise this whenever a state, a snapshot, a line or a term changes shape or meaning. Campaigns then rebuild."""
