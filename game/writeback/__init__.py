"""Keeping a live value: writing it into the call in a level's script that declares it."""
