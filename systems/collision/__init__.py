"""Colliders, the events of their touching, and characters that walk among them."""
