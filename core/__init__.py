"""The world and the plain values that everything else is built from."""
