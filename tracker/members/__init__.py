"""The pages on which a GM seats the table, and a player picks a character."""
