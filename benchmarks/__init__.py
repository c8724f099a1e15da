"""`make bench`. docs/developers/performance.md has the method and the figures."""
