"""Les Catacombes: a Pathfinder house rule for travel beneath Isarn."""
