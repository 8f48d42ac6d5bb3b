"""A binary tree over boxes, as `bvh.glsl` reads it."""

from __future__ import annotations

import numpy as np

from tain.assets.bvh import morton_codes
from tain.core.maths import Array

DEEPEST = 30  # levels
NODE_TEXELS = 4
_LARGE = 0.25  # of the whole, from which a box is kept apart from the small ones


class MortonTree:
    """Boxes in Morton order, split where the highest bit of their codes changes. Corners are shaped (boxes, 3).

    Its shape is chosen once. `nodes` fits it to the same boxes wherever they have moved to.
    """

    def __init__(self, low: Array, high: Array) -> None:
        codes = morton_codes((low + high).T.astype(float))
        large = (high - low).max(1) > _LARGE * (high.max(0) - low.min(0)).max()
        codes |= large.astype(np.int64) << 60
        self.order = np.argsort(codes, kind="stable")
        self.size = NODE_TEXELS * (len(low) - 1)
        codes = codes[self.order]
        # For each level, the children of its nodes: a node's number, or a box's place in the order after all those.
        self._levels: list[Array] = []
        starts, ends, numbered = np.zeros(1, int), np.array([len(low)]), 1
        while len(starts) and self.size:
            middles = _splits(codes, starts, ends, DEEPEST - len(self._levels))
            starts, ends = np.column_stack([starts, middles]).ravel(), np.column_stack([middles, ends]).ravel()
            inner = ends - starts > 1
            self._levels.append(np.where(inner, numbered + inner.cumsum() - 1, len(low) - 1 + starts).astype(np.int32))
            starts, ends = starts[inner], ends[inner]
            numbered += len(starts)

    @property
    def root(self) -> int:
        """The link to start from. A tree of one box has only that leaf."""
        return 0 if self.size else ~0

    def nodes(self, low: Array, high: Array, leaf_texels: int) -> Array:
        """Its texels. The leaves must follow them, in `order`."""
        count = len(low) - 1
        boxes = np.empty((2 * count + 1, 2, 4), np.float32)
        boxes[count:, 0, :3], boxes[count:, 1, :3] = low[self.order], high[self.order]
        end = count
        for children in reversed(self._levels):
            pairs = boxes.take(children, 0).reshape(-1, 2, 2, 4)[..., :3]
            level = boxes[end - len(pairs) : end]
            level[:, 0, :3], level[:, 1, :3] = (
                np.minimum(*pairs[:, :, 0].swapaxes(0, 1)),
                np.maximum(*pairs[:, :, 1].swapaxes(0, 1)),
            )
            end -= len(pairs)
        texels = boxes.view(np.int32)
        texels[:count, 0, 3] = NODE_TEXELS * np.arange(count)
        texels[count:, 0, 3] = ~(self.size + leaf_texels * np.arange(count + 1))
        texels[:, 1, 3] = 0
        return texels.take(np.concatenate([np.zeros(0, int), *self._levels]), 0).reshape(-1, 4)


def _splits(codes: Array, starts: Array, ends: Array, levels_left: int) -> Array:
    """Where to part each run. One whose codes are alike, or that must hurry to end in time, is halved."""
    firsts, lasts = codes[starts], codes[ends - 1]
    differing = firsts ^ lasts
    differing &= ~(differing >> 1)  # so that rounding to a float cannot carry into the next bit
    bit = np.maximum(np.frexp(differing.astype(float))[1] - 1, 0)
    halved = (differing == 0) | (ends - starts > 1 << (levels_left - 1))
    return np.asarray(np.where(halved, (starts + ends) // 2, np.searchsorted(codes, lasts >> bit << bit)))
