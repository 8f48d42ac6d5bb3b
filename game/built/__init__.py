"""The part of tain that starts a built game, on its player's machine."""
