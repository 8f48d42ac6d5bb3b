"""The settings menu: what the player has chosen, the file that keeps it, and the pages that change it."""
