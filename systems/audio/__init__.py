"""The part of sound that needs no device."""
