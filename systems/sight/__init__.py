"""Who can see what, by way of mirrors, portals and screens."""
