"""What one person may see of a campaign, as files for other programs."""
