"""What a script declared, and merging a change of that into a world."""
