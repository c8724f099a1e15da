"""A backup is one zip file: a manifest, the database, the secret key, and the data folder's files."""
