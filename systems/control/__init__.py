"""From the player's input to actions, characters and cameras."""
