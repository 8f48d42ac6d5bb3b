"""Shapes, images, models and text as arrays, and the cache of the files that they come from."""
