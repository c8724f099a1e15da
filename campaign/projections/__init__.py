"""What is worked out from the log: states, the story's lines and the journal's index. All of it is disposable."""

VERSION = 5
"""Raise this whenever a state, a snapshot, a line, a term or a rule changes. Campaigns then rebuild."""
