"""Plans the views of a frame, with no GL."""
