"""The pages of the Sewers."""
