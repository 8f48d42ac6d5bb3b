"""What changes by itself as time passes: built-in motion and tweens."""
