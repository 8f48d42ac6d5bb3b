"""Which pixels of which views need rays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tain.core.maths import Array
from tain.systems.scene.batches import Batch
from tain.systems.scene.scene import Scene
from tain.systems.views.culling import VisibleSet
from tain.systems.views.view import Box, View

PACKET = 8  # pixels along a side of a tile
_CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)


class Tiles(NamedTuple):
    """A box of a view's tiles, and a mask over it of those in which something traced may show."""

    box: Box
    wanted: Array


def tiles_of(scene: Scene, traced: Sequence[Batch], visible: VisibleSet, size: tuple[int, int]) -> dict[View, Tiles]:
    """The tiles of each view that sees any of these batches."""
    boxes = scene.boxes[:, [batch.first for batch in traced]].T
    corners = np.ones((len(boxes), 8, 4))
    corners[..., :3] = boxes[:, None, :3] + boxes[:, None, 4:] * _CORNERS
    seen = visible.seen[:, [scene.cluster_of(batch) for batch in traced]]
    found = {}
    for number in np.flatnonzero(seen.any(1)).tolist():
        view = visible.views[number]
        if tiles := _covered(view, corners[seen[number]], size):
            found[view] = tiles
    return found


def _covered(view: View, corners: Array, size: tuple[int, int]) -> Tiles | None:
    clip = corners @ view.matrix.T
    pixels = (clip[..., :2] / np.maximum(clip[..., 3:], 1e-9) + 1) * np.array(size) / 2
    passes_eye = (clip[..., 3:] <= 1e-9).any(1)
    first = np.array(view.scissor[:2])
    end = first + view.scissor[2:]
    low = np.where(passes_eye, first, pixels.min(1) - 1).clip(first, end)
    high = np.where(passes_eye, end, pixels.max(1) + 1).clip(first, end)
    shown = (low < high).all(1)
    if not shown.any():
        return None
    low, high = (low[shown] // PACKET).astype(int), np.ceil(high[shown] / PACKET).astype(int)
    corner = low.min(0)
    low, high = low - corner, high - corner
    width, height = high.max(0).tolist()
    # Each box adds one at two of its corners and takes one at the others, so that running sums count the boxes.
    marks = np.zeros((height + 1, width + 1), int)
    for x, y, sign in ((low, low, 1), (high, high, 1), (low, high, -1), (high, low, -1)):
        np.add.at(marks, (y[:, 1], x[:, 0]), sign)
    return Tiles((int(corner[0]), int(corner[1]), width, height), marks.cumsum(0).cumsum(1)[:-1, :-1] > 0)
