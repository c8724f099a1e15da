"""Taking a campaign out, as a file or a pocket page, and bringing an archive back."""
