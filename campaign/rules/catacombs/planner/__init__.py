"""Which way should we go? Every figure here comes from the course that would decide the trip."""
