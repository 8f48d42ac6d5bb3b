"""The shipped levels, written with public names only."""
