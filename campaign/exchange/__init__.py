"""Ways into and out of a campaign: spreadsheets, archives and recaps."""
