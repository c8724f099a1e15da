"""The pages of the catacombs."""
