"""The HTTP API, its tokens, and a page to try it."""
