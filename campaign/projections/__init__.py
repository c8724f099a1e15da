"""What is worked out from the log: the story's lines, and its states. All of it is disposable."""

VERSION = 7
"""Raise this whenever a state, a snapshot, a line, a term or a rule changes. Campaigns then rebuild."""
