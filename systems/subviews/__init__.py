"""The features that offer subviews, each a plugin. They use no GL."""
