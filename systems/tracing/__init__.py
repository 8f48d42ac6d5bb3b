"""The scene as rays need it: trees of boxes, posed meshes, and what each surface does to a ray. It uses no GL."""
