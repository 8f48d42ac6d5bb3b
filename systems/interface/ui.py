"""Gathers the quads of a world's widgets, which one call draws unless there are different images among them."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tain.assets.texture import Texture
from tain.components.ui import Image
from tain.core.arrays import joined_ranges
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.interface.box import Box
from tain.systems.interface.glyph_atlas import GlyphAtlas
from tain.systems.interface.layout import WidgetLayout, full_layout
from tain.systems.interface.looks import PICTURE, Brush
from tain.systems.interface.tags import Targets

_SPARE_ROWS = 256  # of the atlas, that glyphs which are no longer in use may take
_FLOATS, _KIND = 12, 6  # in a quad, and the place of the one that tells a glyph from a shape
_STRAY = 4  # pictures' widths or heights, beyond which a tag is not drawn


class Stretch(NamedTuple):
    """Quads that one call draws, with the texture of any images among them."""

    first: int
    length: int
    texture: Texture | None


class WidgetQuads:
    """What is drawn of a world's widgets, for `World.derived`. A box's quads are made once."""

    def __init__(self, world: World) -> None:
        self.atlas = GlyphAtlas()
        self.stretches: list[Stretch] = []
        self._rows_needed = 0  # by the picture that the atlas was started for
        self._size, self._ratio = (0, 0), 0.0
        self._layout: WidgetLayout | None = None
        self._by_box: dict[Box, bytes] = {}
        self._textures: list[Texture] = []
        self._targets = Targets(world, [])
        self._all = self._quads = np.zeros((0, _FLOATS), np.float32)  # the tags' and then the others; those drawn
        self._starts: Array = np.zeros(1, int)  # of each tag's quads, and then of the others
        self._places: bytes | None = None

    def follow(
        self, world: World, size: tuple[int, int], pixel_ratio: float, project: Callable[[Targets], tuple[Array, Array]]
    ) -> Array:
        """The quads for a picture of `size` pixels, back to front: the same array until something changes."""
        layout = full_layout(world, (size[0] / pixel_ratio, size[1] / pixel_ratio))
        if (size, pixel_ratio) != (self._size, self._ratio):
            self._size, self._ratio, self._by_box, self._layout = size, pixel_ratio, {}, None
        if layout is not self._layout:
            self._gather(world, layout)
        if layout.tags:
            self._move_tags(*project(self._targets))
        return self._quads

    def _gather(self, world: World, layout: WidgetLayout) -> None:
        self._make_missing(layout)
        if self.atlas.overflowed or self.atlas.rows > 2 * self._rows_needed + _SPARE_ROWS:
            self.atlas, self._by_box = GlyphAtlas(), {}
            self._make_missing(layout)
            self._rows_needed = self.atlas.rows
        quads = np.frombuffer(b"".join(self._by_box.values()), np.float32).reshape(-1, _FLOATS)
        self._textures = []
        if world.having(Image):
            shown = [box.widget.texture for box, own in self._by_box.items() if own and isinstance(box.widget, Image)]
            numbers = {texture: number for number, texture in enumerate(dict.fromkeys(shown))}
            self._textures, quads = list(numbers), quads.copy()
            quads[quads[:, _KIND] == PICTURE, _KIND] -= [numbers[texture] for texture in shown]
        if layout.tags != self._targets.groups:
            self._targets = Targets(world, layout.tags)
        lengths = [sum(len(self._by_box[box]) for box in group) for group in layout.tags]
        self._starts = np.cumsum([0, *lengths]) // (_FLOATS * quads.itemsize)
        self._layout, self._all, self._places = layout, quads, None
        self._show(quads)

    def _make_missing(self, layout: WidgetLayout) -> None:
        known, (width, height) = self._by_box, self._size
        fixed = Brush(self.atlas, self._ratio, (0, 0, width, height))
        moving = Brush(self.atlas, self._ratio, (-width, -height, width, height))
        self._by_box = {box: known.get(box) or moving.quads(box) for group in layout.tags for box in group}
        self._by_box |= {box: known[box] if box in known else fixed.quads(box) for box in layout.boxes}

    def _move_tags(self, order: Array, places: Array) -> None:
        order = order[(np.abs(places[order]) < _STRAY * np.array(self._size)).all(1)]
        places = np.rint(places[order])
        if self._places != (state := order.tobytes() + places.tobytes()):
            starts, counts = self._starts[order], np.diff(self._starts)[order]
            tagged = self._all[joined_ranges(starts, counts)]
            tagged[:, :2] += np.repeat(places, counts, 0)
            self._places = state
            self._show(np.concatenate([tagged, self._all[self._starts[-1] :]]))

    def _show(self, quads: Array) -> None:
        self._quads, self.stretches = quads, [Stretch(0, len(quads), None)]
        pictures = np.flatnonzero(quads[:, _KIND] <= PICTURE) if self._textures else np.zeros(0, int)
        if len(pictures):
            numbers = (PICTURE - quads[pictures, _KIND]).astype(int)
            changes = np.flatnonzero(np.diff(numbers, prepend=-1))
            firsts = pictures[changes].tolist()
            ends = [*firsts[1:], int(pictures[-1]) + 1]
            self.stretches = [
                Stretch(0, firsts[0], None),
                *(Stretch(a, b - a, self._textures[n]) for a, b, n in zip(firsts, ends, numbers[changes], strict=True)),
                Stretch(ends[-1], len(quads) - ends[-1], None),
            ]
