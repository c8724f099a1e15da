"""The page where a campaign is connected to Discord and to other programs."""
