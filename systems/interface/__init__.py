"""What lies over the scene: text, panels and buttons. It uses no GL."""
