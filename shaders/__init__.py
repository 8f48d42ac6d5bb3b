"""GLSL 330 sources."""
