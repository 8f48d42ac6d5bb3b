"""`tain build`: turns a game into a folder that runs on a machine with no Python."""
