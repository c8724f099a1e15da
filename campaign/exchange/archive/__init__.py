"""A whole campaign in one file. docs/reference/archive.md describes the format."""
