"""Where things are: world matrices, and the boxes around meshes."""
