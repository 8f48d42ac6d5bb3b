"""Rigid bodies, simulated by Rapier. Only `plugin` may be imported before a world has a body."""
