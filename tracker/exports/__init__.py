"""The pages for taking a campaign out as a file, and for bringing an archive back."""
