"""People: their accounts, their campaigns, their seats at each table, and the links that let them in."""
