"""A whole campaign in one file. docs/archive.md describes the format."""
