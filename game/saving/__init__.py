"""Saved games and recordings: files of data that never run code."""
