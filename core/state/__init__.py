"""A game's state: the one walk over it, and snapshots."""
