"""Ways over the colliders, and characters that follow them."""
