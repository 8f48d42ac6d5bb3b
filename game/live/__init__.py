"""Editing a running level."""
