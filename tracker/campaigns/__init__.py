"""The list of campaigns, starting one, and its settings."""
