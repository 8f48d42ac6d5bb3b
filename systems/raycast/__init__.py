"""Rays through the world's meshes and mirrors, and from the mouse."""
