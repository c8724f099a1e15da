"""Playing any game: the dashboard, a form for every action, and recording."""
