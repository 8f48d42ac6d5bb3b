"""Which instances each view can see, for many views at once."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tain.core.maths import Array
from tain.systems.scene.batches import Batch
from tain.systems.scene.scene import Scene
from tain.systems.views.view import View

Draw = tuple[Batch, int, int]  # a batch, and the first and the number of its instances to draw

_REMEMBERED = 64


class VisibleSet(NamedTuple):
    """Some trees of views, in drawing order, and for each view a mask of the clusters in it."""

    views: list[View]
    seen: Array


def cull(scene: Scene, roots: Sequence[View], size: tuple[int, int], clipped: bool = True) -> VisibleSet:
    """Test every cluster against the sides and front of every view. Unless `clipped`, subviews have no front."""
    views, planes = _frustums(tuple(roots), size, clipped)
    # A strict test, so that an aperture's own flat box is left out of its view.
    return VisibleSet(views, _reaches(planes, scene.clusters) > 1e-9)


def boxes_seen(boxes: Array, views: Sequence[View], size: tuple[int, int]) -> Array:
    """For each view of a visible set, a mask of the boxes in it. They are laid out as clusters are."""
    _, planes = _frustums(tuple([view for view in views if view.level == views[0].level]), size, True)
    return _reaches(planes, boxes) > 0


def _reaches(planes: Array, boxes: Array) -> Array:
    """For each view and each box, the least that the box reaches past any of the view's planes."""
    reaches: Array = np.minimum.reduce(planes.dot(boxes).reshape(5, len(planes) // 5, boxes.shape[1]))
    return reaches


@lru_cache(maxsize=16)
def _frustums(roots: tuple[View, ...], size: tuple[int, int], clipped: bool) -> tuple[list[View], Array]:
    """The views, and the first plane of each, then the second, up to the fifth.

    A plane is followed by its normal's absolute values, to go with a box's half-size.
    """
    views = [view for root in roots for view in root.walk()]
    across, up = 2 / size[0], 2 / size[1]
    sides: list[float] = []
    for view in views:
        left, bottom, width, height = view.scissor
        x, y = left * across - 1, bottom * up - 1
        sides += (1, 0, 0, -x, -1, 0, 0, x + width * across, 0, 1, 0, -y, 0, -1, 0, y + height * up)
    planes = np.empty((len(views), 5, 7))
    planes[:, :4, :4] = np.array(sides).reshape(-1, 4, 4) @ np.array([view.matrix for view in views])
    planes[:, 4, :4] = [view.front if clipped or not view.level else (0, 0, 0, 1) for view in views]
    np.abs(planes[..., :3], out=planes[..., 4:])
    return views, planes.swapaxes(0, 1).reshape(-1, 7)


def draws(scene: Scene, seen: Array) -> list[list[Draw]]:
    """For each view, the batches in it, each with the shortest run of instances that holds all that are seen.

    The lists are shared with later calls, so do not change them.
    """
    key = seen.shape, seen.tobytes()
    if key in scene.draw_lists:
        return scene.draw_lists[key]  # type: ignore[no-any-return]
    lists: list[list[Draw]] = [[] for _ in range(len(seen))]
    flags, clusters, batches = key[1], seen.shape[1], scene.batches
    owners, starts, ends = scene.cluster_batch.data, scene.cluster_starts.data, scene.cluster_ends.data
    batch_ends, found = scene.batch_ends.data, flags.find(1)
    while found >= 0:  # once for each draw
        view, first = divmod(found, clusters)
        number, line = owners[first], found - first
        last = flags.rfind(1, found, line + batch_ends[number]) - line
        lists[view].append((batches[number], starts[first], ends[last] - starts[first]))
        found = flags.find(1, line + last + 1)
    remember(scene, key, lists)
    return lists


def remember(scene: Scene, key: Hashable, lists: object) -> None:
    """Keep something among a scene's `draw_lists`."""
    if len(scene.draw_lists) >= _REMEMBERED:
        scene.draw_lists.clear()
    scene.draw_lists[key] = lists
