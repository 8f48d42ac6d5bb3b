"""The passes of a frame, each an esper processor."""
