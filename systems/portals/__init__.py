"""Where portals lead, and what goes through them. Nothing here uses GL."""
