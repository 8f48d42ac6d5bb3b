"""Cameras, culling, and the tree of views with its budget. It uses no GL."""
