"""What it takes to put the site on a network: its addresses, server, guards, health and logs."""
