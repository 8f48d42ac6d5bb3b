"""What there is to draw: batches, skins, apertures and lights. It uses no GL."""
