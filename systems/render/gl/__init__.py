"""Thin wrappers over OpenGL 3.3 core: the only GL calls in the engine."""
