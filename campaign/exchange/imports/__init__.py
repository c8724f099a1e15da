"""What every kind of import shares: a file's text, its preview, and its batch in the log."""
