"""Reading the story, going back through it, and correcting it."""
