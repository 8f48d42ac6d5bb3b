"""Behaviour: what runs in a step, and what plans and draws a frame."""
