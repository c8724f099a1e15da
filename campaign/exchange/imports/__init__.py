"""What every kind of import shares: a file's text, its preview, how it is run, and its batch in the log."""
