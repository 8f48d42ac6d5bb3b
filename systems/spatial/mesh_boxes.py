"""The box around every mesh, for all entities at once."""

from __future__ import annotations

import numpy as np

from tain.components.mesh import Mesh
from tain.core.maths import Array
from tain.core.world import World


class _LocalBoxes:
    """Each row's box in its own space, looked up again only where the mesh is another."""

    def __init__(self, world: World) -> None:
        self.boxes: Array = np.zeros((2, 3, 0))
        self._handles: Array = np.zeros(0)
        self._stamp: object = None

    def update(self, world: World) -> Array:
        table = world.table(Mesh)
        handles = table["geometry"]
        if len(handles) != len(self._handles):
            self.boxes, self._handles, self._stamp = np.zeros((2, 3, len(handles))), np.zeros(len(handles)), None
        if world.stamp(Mesh) != self._stamp:
            self._stamp = world.stamp(Mesh)
            stale = np.flatnonzero(table.present & (handles != self._handles))
            if len(stale):
                _, examples, kinds = np.unique(handles[stale], return_index=True, return_inverse=True)
                low, high = np.stack([table.value("geometry", row).bounds for row in stale[examples]], 2)
                self.boxes[..., stale] = np.array([(low + high) / 2, (high - low) / 2]).take(kinds, 2)
                self._handles[stale] = handles[stale]
        return self.boxes


def local_boxes(world: World) -> Array:
    """The centre and half size of each row's mesh in its own space, shaped (2, 3, rows). Only for rows with one."""
    return world.derived(_LocalBoxes).update(world)


def placed_boxes(boxes: Array, matrices: Array) -> tuple[Array, Array]:
    """The least and greatest corners, each (3, boxes), around local boxes placed by matrices shaped (3, 4, boxes)."""
    center = np.einsum("ijn,jn->in", matrices[:, :3], boxes[0]) + matrices[:, 3]
    reach = np.einsum("ijn,jn->in", np.abs(matrices[:, :3]), boxes[1])
    return center - reach, center + reach
