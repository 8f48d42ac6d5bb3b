"""Shares out the depth buffer: a slice for each level of subviews, and within that, slabs of distance.

Perspective spends nearly all of its depth values close to the near plane, and GL 3.3 has no way to turn that round. So
a view that sees far is cut into slabs, each with a projection and an equal part of the slice. The cuts lie as near as
they can, so that little is in two slabs and has to be drawn twice.
"""

from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tain.core.maths import Array
from tain.systems.scene.scene import Scene
from tain.systems.views.oblique import SLACK
from tain.systems.views.view import EVERYWHERE, View

GAP = 2e-6  # between slices, where the sky goes
_MOST_SLABS = 4  # post.frag has room for this many
_APART, _WITHIN = 0.02, 200.0  # metres: surfaces so far apart are told apart at up to this distance
_STEPS = 13 / 2**24  # of the buffer, that this takes: for rounding, and for the bias of an aperture
_ROOM = _APART / _STEPS
_OVERLAP = 1.02  # slabs reach a little into each other, or clipping could leave a crack between them


class Slab(NamedTuple):
    """A view's part between two distances, as a view of its own, with its range of depth and the clusters in it."""

    view: View
    depths: tuple[float, float]
    distances: tuple[float, float]  # at either end of `depths`
    seen: Array


@lru_cache
def depth_slices(deepest: int) -> list[tuple[float, float]]:
    """The depth range of each level. A deeper level is nearer, so a subview needs no depth cleared for it."""
    ends = [1.0, 0.5, 0.25, *np.linspace(0.125, 0, max(deepest - 1, 2)).tolist()]
    return [(near, far - GAP) for far, near in pairwise(ends)]


def may_need_slabs(scene: Scene, view: View, depths: tuple[float, float]) -> bool:
    """Whether the scene may reach further than a view with this slice of depth is precise."""
    sharp = math.sqrt(view.near * (depths[1] - depths[0]) * _ROOM)
    furthest_possible = math.dist(view.position, scene.centre) + scene.radius
    return furthest_possible >= sharp * view.scale and 0 < sharp < min(_WITHIN, view.far)


def slabs_of(scene: Scene, view: View, seen: Array, depths: tuple[float, float], also: float = 0.0) -> list[Slab]:
    """The slabs of a view that has this slice of depth, nearest first; none if it is precise enough as it is.

    They reach as far as its meshes, and `also` to this distance.
    """
    if not may_need_slabs(scene, view, depths):
        return []
    ahead = view.matrix[3]
    middles, halves = ahead.dot(scene.clusters[:4]), np.abs(ahead[:3]).dot(scene.clusters[4:])
    farthest = middles + halves
    sees = float(np.maximum.reduce(farthest[seen], initial=0))
    if sees < math.sqrt(view.near * _room(depths)):
        return []
    nearest = middles - halves
    end = view.far if view.far < math.inf else 2.0 ** math.ceil(math.log2(max(sees, also) * 1.01))
    return [
        Slab(part, its_depths, (start, stop), seen & (nearest <= stop) & (farthest >= start * bool(number)))
        for number, (part, its_depths, start, stop) in enumerate(_cut(view, end, depths))
    ]


def _room(depths: tuple[float, float]) -> float:
    """A range of depth from distance a to b is precise enough up to the distance √(room / (1/a - 1/b))."""
    return (depths[1] - depths[0]) * _ROOM


def _cuts(near: float, end: float, room: float) -> list[float]:
    """The distances at which slabs meet: the fewest that are precise enough, or else the most there may be."""
    for count in range(2, _MOST_SLABS + 1):
        ends = [end]
        for _ in range(count):
            ends.insert(0, min(1 / (1 / ends[0] + room / count / min(ends[0], _WITHIN) ** 2), 0.9 * _WITHIN))
        if ends[0] <= near:
            break
    return [max(cut, 1.1 * near) for cut in ends[1:-1]]


@lru_cache(maxsize=256)
def _cut(view: View, end: float, depths: tuple[float, float]) -> list[tuple[View, tuple[float, float], float, float]]:
    end = max(end, 1.2 * view.near)
    cuts, ahead = _cuts(view.near, end, _room(depths)), view.matrix[3]
    share = (depths[1] - depths[0]) / (len(cuts) + 1)
    ranges = pairwise([*(depths[0] + number * share for number in range(len(cuts) + 1)), depths[1]])
    parts = []
    for (after, stop), its_depths in zip(pairwise([0.0, *cuts, end]), ranges, strict=True):
        start = after / _OVERLAP or view.near
        beyond = min(stop * _OVERLAP, end)
        matrix = view.matrix.copy()
        keeps_oblique_near_plane = view.level and not after
        if not keeps_oblique_near_plane:
            matrix[2] = (ahead * (beyond + start) - EVERYWHERE * (2 * start * beyond)) / (beyond - start)
        if view.level and after:
            clip_plane, leeway = view.front + SLACK * EVERYWHERE, 0.0
        else:
            clip_plane, leeway = stop * EVERYWHERE - ahead, beyond - stop
        part = replace(view, matrix=matrix, clip_plane=clip_plane, slab=(after, stop, leeway), children=())
        parts.append((part, its_depths, start, beyond))
    return parts
