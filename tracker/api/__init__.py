"""The HTTP API, its tokens, a page to try it, and the Connections page."""
