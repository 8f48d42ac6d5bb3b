"""Finding a level's script, running it, and putting what it declares in a world."""
