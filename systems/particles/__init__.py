"""Particles: what emitters have sent out, and what of that there is to draw."""
