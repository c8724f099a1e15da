"""The web face of Wellworn, and the settings of the site."""
