"""People: their accounts, their seats at each table, and the links that let them in."""
