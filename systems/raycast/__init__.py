"""Rays through the world's meshes, mirrors and portals, and from the mouse."""
