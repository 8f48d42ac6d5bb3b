"""Data that converts and validates itself, with no per-frame work."""
