"""Lays out a world's on-screen text, panels and buttons."""

from tain.core.world import World
from tain.systems.sprites import Sprite


def ui_sprites(world: World, size: tuple[int, int], pixel_ratio: float) -> list[Sprite]:
    """What to draw over a picture of `size` pixels, back to front."""
    return []
