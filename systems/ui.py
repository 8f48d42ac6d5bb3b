"""Turns a world's on-screen text, panels and buttons into sprites."""

from __future__ import annotations

import math

from tain.assets.text import ALIGNMENTS, panel_end, render_text, rounded_panel
from tain.components.ui import Button, Lettered, Panel, Text
from tain.core.vector import Color
from tain.core.world import World
from tain.systems.layout import Box, layout
from tain.systems.sprites import Sprite

_DISABLED = 0.4  # the opacity of a button that cannot be used
_BUTTON_RADIUS = 0.45  # times the size of its words
_BACKED = 0.3  # behind a panel at least this opaque, text needs no shadow


class _Drawn:
    """The last frame's sprites. Holding them is what keeps their pictures from being made again."""

    def __init__(self, world: World) -> None:
        self.key: tuple[list[Box], float] | None = None
        self.sprites: list[Sprite] = []


def ui_sprites(world: World, size: tuple[int, int], pixel_ratio: float) -> list[Sprite]:
    """What to draw over a picture of `size` pixels, back to front."""
    boxes = layout(world, (size[0] / pixel_ratio, size[1] / pixel_ratio))
    if not boxes:
        return []
    drawn = world.derived(_Drawn)
    if drawn.key != (boxes, pixel_ratio):
        drawn.sprites = [sprite for box in boxes for sprite in _sprites(box, size, pixel_ratio)]
        drawn.key = (boxes, pixel_ratio)
    return drawn.sprites.copy()


def _sprites(box: Box, size: tuple[int, int], ratio: float) -> list[Sprite]:
    widget = box.widget
    # On whole pixels, which is what keeps edges and letters crisp.
    left, top, width, height = (round(points * ratio) for points in (box.left, box.top, box.width, box.height))
    if left >= size[0] or top >= size[1] or left + width <= 0 or top + height <= 0:
        return []
    place, opacity, sprites = (left, top, width, height), box.shown, []
    if isinstance(widget, Panel):
        sprites = _plate(place, 0 if widget.fill else widget.radius * ratio, widget.color, opacity * widget.opacity)
    elif isinstance(widget, Button):
        opacity *= 1 if widget.enabled else _DISABLED
        color = widget.highlight if widget.highlighted and widget.enabled else widget.background
        sprites = _plate(place, widget.size * _BUTTON_RADIUS * ratio, color, opacity)
    if isinstance(widget, Lettered) and box.lines.strip():
        shadow = round((2 + widget.size / 12) * ratio) if _needs_shadow(box) else 0
        pixels = render_text(
            box.lines,
            widget.size * ratio,
            widget.color,
            font=widget.font,
            bold=widget.bold,
            align=box.align,
            shadow=shadow,
        )
        rows, columns = pixels.shape[:2]
        left += round((width + 2 * shadow - columns) * ALIGNMENTS[box.align]) - shadow
        sprites.append(Sprite(pixels, left, top + (height - rows + 1) // 2, opacity=opacity))
    return sprites


def _needs_shadow(box: Box) -> bool:
    text = box.widget
    backed = any(isinstance(panel.widget, Panel) and panel.widget.opacity >= _BACKED for panel in box.panels())
    return isinstance(text, Text) and text.shadow and max(text.color) > 0.5 and not backed


def _plate(place: tuple[int, int, int, int], radius: float, color: Color, opacity: float) -> list[Sprite]:
    """A rounded box as its two ends and one stretched pixel, so that a large or growing one costs no large picture."""
    left, top, width, height = place
    if not (width > 0 and height > 0 and opacity):
        return []
    end = math.ceil(min(radius, width / 2, height / 2))
    if 2 * end >= height:
        return [Sprite(rounded_panel(width, height, radius, color, 1), left, top, opacity=opacity)]
    sprites = [Sprite(rounded_panel(1, 1, 0, color, 1), left, top + end, (width, height - 2 * end), opacity)]
    if end:
        for lower, y in ((False, top), (True, top + height - end)):
            sprites.append(Sprite(panel_end(width, end, radius, color, lower), left, y, opacity=opacity))
    return sprites
