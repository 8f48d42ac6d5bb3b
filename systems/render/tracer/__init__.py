"""Follows rays on the device, for the traced tier."""
