"""Playing in real time: the loop, its history, and recordings."""
