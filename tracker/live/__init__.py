"""Pages that follow the game by themselves, and what else a table needs: a TV display and a home-screen icon."""
