"""Each game's own pages, in a package named by its key. `seam` says what one may provide."""
