"""Fits a sun's shadow maps to the scene: one to all that the cameras reach, and sharper ones inside that."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tain.core.columns import chunks
from tain.core.maths import Array
from tain.systems.scene.scene import Scene
from tain.systems.views.plan import Shot

_CLOSE = 32.0  # metres across a map that follows the camera, in a scene too large for one
_RANGE = 2  # times a camera's `far`, within which there are shadows: mirrors see further than it does
_GAP = 3  # what lies this many times as far away as all that is nearer is far off
_DEPTH_STEP = 16  # metres; whole steps, so that small movements leave a map as it is
_MANY = 4  # parts of a stretched cluster
_FEW = 8  # clusters
_CHUNK = 8192  # instances
_CELL_SHARES = np.array([1 / 256, 1 / 16, 0.51, 1.01])  # of a cluster's longest side, in the grids that may split it
_CELL_STRIDES = np.array([2.0, 2**11, 2**21])


class Fit(NamedTuple):
    """A box that holds shadows, along the light's right, up and ahead. Its centre moves by steps of `snap` or more."""

    centre: Array
    width: float
    depths: tuple[float, float]
    snap: float = 0.0


class _Things(NamedTuple):
    """Boxes as `Scene` has them, with whether each is scenery in place of the ones, and the cluster of each."""

    boxes: Array
    clusters: Array


class _Viewpoint(NamedTuple):
    """A place from which the scene is looked at, and how far from there it needs shadows."""

    eye: Array
    ahead: Array
    reach: float


def fit_sun(scene: Scene, basis: Array, shots: Sequence[Shot], most: int) -> list[Fit]:
    """A sun's maps, widest first. `basis` is the light's right, up and ahead.

    Cameras that are far apart get maps of their own, and so do the places that their portals lead to.
    """
    things, groups = _things(scene), _grouped(_viewpoints(shots), most)
    first, *others = [_fit_group(scene, basis, things, group) for group in groups]
    by_need = [first[0], first[-1], *(fits[0] for fits in others), *(fits[-1] for fits in others)]
    by_need += [fit for fits in (first, *others) for fit in fits[1:-1]]
    distinct = {(fit.centre.tobytes(), fit.width, fit.depths): fit for fit in by_need}
    return sorted(list(distinct.values())[:most], key=lambda fit: -fit.width)


def _viewpoints(shots: Sequence[Shot]) -> Iterator[_Viewpoint]:
    """The cameras, and then the exits that they look out of, largest in the picture first."""
    reaches = [_RANGE * (shot.lens.far or math.inf) + shot.lens.longest_ray for shot in shots]
    for shot, reach in zip(shots, reaches, strict=True):
        yield _Viewpoint(shot.lens.rays[:3, 3], shot.lens.front[:3], reach)
    for shot, reach in zip(shots, reaches, strict=True):
        passing = [view for view in shot.visible.views if view.subview and view.subview.passable]
        passing.sort(key=lambda view: -view.scissor[2] * view.scissor[3])
        for subview in filter(None, dict.fromkeys(view.subview for view in passing)):
            way_out = subview.transform @ subview.aperture.outline.mean(0)
            yield _Viewpoint(way_out[:3], subview.clip_plane[:3], reach)


def _grouped(viewpoints: Iterator[_Viewpoint], most: int) -> list[list[_Viewpoint]]:
    """Each joins the nearest group, unless that is far off and there is room for another."""
    groups: list[list[_Viewpoint]] = []
    for each in viewpoints:
        apart = [math.dist(each.eye, group[0].eye) for group in groups]
        if len(groups) < most and min(apart, default=math.inf) > _CLOSE / 2:
            groups.append([each])
        else:
            groups[apart.index(min(apart))].append(each)
    return groups


def _fit_group(scene: Scene, basis: Array, things: _Things, group: list[_Viewpoint]) -> list[Fit]:
    """The maps for some viewpoints, widest first. The sharper ones serve the first."""
    eyes, reach = np.array([each.eye for each in group]), max(each.reach for each in group)
    within_reach = math.dist(eyes[0].tolist(), scene.centre) + scene.radius < reach
    fits = [_fit(scene, basis, things) if within_reach else _fit_around(scene, basis, things, eyes, reach)]
    if fits[0].width > _CLOSE and (radius := _neighbourhood(things.boxes, eyes[0])) < reach:
        near = _fit_around(scene, basis, things, eyes[:1], radius)
        fits += [near] if near.width <= fits[0].width / 2 else []
    if fits[-1].width > 1.5 * _CLOSE:
        ahead = basis[:2] @ (eyes[0] + group[0].ahead * _CLOSE / 4)
        fits.append(Fit(ahead, _CLOSE, fits[-1].depths, _CLOSE / 16))
    return fits


def _things(scene: Scene) -> _Things:
    """The clusters, but the parts of any that is stretched, as by one stray among its instances."""
    counts, clusters = scene.cluster_ends - scene.cluster_starts, _with_scenery_marked(scene.clusters)
    numbers = np.arange(len(counts))
    if scene.radius < 2 * _CLOSE:
        return _Things(clusters, numbers)
    stretched = (np.maximum.reduce(clusters[4:]) > 2 * _CLOSE) & (counts > 1)
    if not np.count_nonzero(stretched):
        return _Things(clusters, numbers)
    parts = _parts.get(scene) or _parts.setdefault(scene, _Parts())
    parts.follow(scene, stretched)
    used = (parts.used[: len(counts)] & stretched[:, None]).ravel().nonzero()[0]
    boxes = np.concatenate([clusters.compress(~stretched, 1), parts.boxes.reshape(7, -1).take(used, 1)], 1)
    return _Things(boxes, np.concatenate([numbers[~stretched], used // _MANY]))


def _with_scenery_marked(boxes: Array) -> Array:
    marked = boxes.copy()
    marked[3] = np.maximum.reduce(boxes[4:]) > _CLOSE
    return marked


class _Parts:
    """The boxes of the parts of stretched clusters, shaped (7, clusters, `_MANY`), and which of them are `used`."""

    def __init__(self) -> None:
        self.boxes, self.used = np.zeros((7, 0, _MANY)), np.zeros((0, _MANY), bool)
        self._tokens = np.zeros(0, np.uint64)

    def follow(self, scene: Scene, stretched: Array) -> None:
        """Split those of these clusters that have changed."""
        tokens, count = scene.tokens, len(stretched)
        if count > len(self._tokens):
            self.boxes, self.used = np.zeros((7, 2 * count, _MANY)), np.zeros((2 * count, _MANY), bool)
            self._tokens = np.zeros(2 * count, np.uint64)
        stale = (stretched & (tokens != self._tokens[:count])).nonzero()[0]
        if len(stale) > _FEW:  # most have only been renumbered
            order = self._tokens.argsort()
            before = order.take(self._tokens.searchsorted(tokens[stale], sorter=order), mode="clip")
            for lines in (self.boxes.swapaxes(0, 1), self.used, self._tokens):
                lines[stale] = lines[before]
            stale = stale[tokens[stale] != self._tokens[stale]]
        counts = scene.cluster_ends - scene.cluster_starts
        for some in chunks(stale, max(_CHUNK // counts.max(), 1)):
            places = np.minimum(np.arange(counts[some].max()), counts[some, None] - 1)  # the last fills up a short one
            boxes = _with_scenery_marked(scene.boxes.take(scene.cluster_starts[some, None] + places, 1))
            self._hold(np.asarray(some), boxes, np.where(counts[some, None] <= _MANY, places, _cells(boxes)))
        self._tokens[stale] = tokens[stale]

    def _hold(self, clusters: Array, boxes: Array, cells: Array) -> None:
        """Give each of these clusters a part for each cell that its boxes are in."""
        order = (cells.argsort() + cells.shape[1] * np.arange(len(cells))[:, None]).ravel()
        boxes, cells = boxes.reshape(7, -1).take(order, 1), cells.take(order).reshape(cells.shape)
        leads = np.ones(cells.shape, bool)
        leads[:, 1:] = cells[:, 1:] != cells[:, :-1]
        starts = leads.ravel().nonzero()[0]
        low = np.minimum.reduceat(boxes[:3] - boxes[4:], starts, 1)
        high = np.maximum.reduceat(boxes[:3] + boxes[4:], starts, 1)
        used = self.used[clusters] = np.arange(_MANY) < np.add.reduce(leads, 1, keepdims=True)
        owners, parts = used.nonzero()
        self.boxes[:, clusters[owners], parts] = np.concatenate(
            [(low + high) / 2, boxes[3:4, starts], (high - low) / 2]
        )


def _cells(boxes: Array) -> Array:
    """For boxes shaped (7, clusters, boxes), each one's cell in the finest grid in which its cluster takes up few.

    Scenery has cells of its own.
    """
    offsets = boxes[:3] - np.minimum.reduce(boxes[:3], 2, keepdims=True)
    sides = np.maximum(np.maximum.reduce(offsets, (0, 2)) * _CELL_SHARES[:, None], _CLOSE)
    grids = np.einsum("gicn,i->gcn", np.floor(offsets / sides[:, None, :, None]), _CELL_STRIDES) + boxes[3]
    ordered = np.sort(grids)
    finest = (np.add.reduce(ordered[..., 1:] != ordered[..., :-1], 2) < _MANY).argmax(0)
    return np.asarray(grids[finest, np.arange(len(finest))])


_parts: WeakKeyDictionary[Scene, _Parts] = WeakKeyDictionary()


def _distances(boxes: Array, eye: Array, side: int = -1) -> Array:
    """How far each box's nearest point is, or with `side` 1 its furthest."""
    apart = np.maximum(np.abs(boxes[:3] - eye[:, None]) + side * boxes[4:], 0)
    return np.asarray(np.sqrt(np.add.reduce(apart * apart)))


def _neighbourhood(boxes: Array, eye: Array) -> float:
    """A radius about the eye that holds all but what is far off, or infinity if nothing is."""
    nearest, furthest = _distances(boxes, eye), _distances(boxes, eye, 1)
    order = nearest.argsort()
    scenery = boxes[3] != 0  # ground and the like lead everywhere, so they join nothing to anything
    reaches = np.maximum.accumulate(np.where(scenery, 0, furthest)[order])[:-1]
    gaps = np.flatnonzero((reaches > 0) & (nearest[order][1:] > _GAP * np.maximum(reaches, _CLOSE / 2)))
    return 2.0 ** math.ceil(math.log2(max(reaches[gaps[0]], _CLOSE / 2))) if len(gaps) else math.inf


def _fit_around(scene: Scene, basis: Array, things: _Things, eyes: Array, radius: float) -> Fit:
    """A fit to as much of the scene as lies within a radius of some eyes."""
    step = radius / 8
    eyes, radius = np.round(eyes / step) * step, radius + step
    near = np.min([_distances(things.boxes, eye) for eye in eyes], 0) <= radius
    seen_from_sun, half = basis @ eyes.T, radius * np.array([1, 1, 4])  # under a low sun, long shadows reach in
    window = (seen_from_sun.min(1) - half, seen_from_sun.max(1) + half)
    return _fit(scene, basis, _Things(things.boxes.compress(near, 1), things.clusters[near]), window)


def _outline(low: Array, high: Array, mask: Array) -> tuple[Array, Array]:
    """The least and the greatest corner, across the light, of some of these boxes."""
    return np.minimum.reduce(low[:2].compress(mask, 1), 1), np.maximum.reduce(high[:2].compress(mask, 1), 1)


def _fit(scene: Scene, basis: Array, things: _Things, window: tuple[Array, Array] | None = None) -> Fit:
    casters = scene.casters[things.clusters]
    if not casters.any():
        return Fit(np.zeros(2), 1.0, (-1.0, 1.0))
    centres, halves = basis @ things.boxes[:3], np.abs(basis) @ things.boxes[4:]
    low, high = centres - halves, centres + halves
    if window:
        low, high = (np.minimum(np.maximum(ends, window[0][:, None]), window[1][:, None]) for ends in (low, high))
    first, last = math.floor(low[2].min() / _DEPTH_STEP - 0.01), math.ceil(high[2].max() / _DEPTH_STEP + 0.01)
    least, most = _outline(low, high, casters)
    # A floor cannot shadow itself, so shadows lie within the outline of all the rest.
    widest = int((halves[0] * halves[1] * casters).argmax())
    if len(casters) > 1 and scene.is_convex(things.clusters[widest]):
        rest = np.arange(len(casters)) != widest
        least_of_rest, most_of_rest = _outline(low, high, rest)
        least, most = np.maximum(least, least_of_rest), np.minimum(most, most_of_rest)
    width = 2 ** (math.ceil(2 * math.log2(max(float((most - least).max()), 1e-3) * 1.02)) / 2)
    return Fit((least + most) / 2, width, (_DEPTH_STEP * first, _DEPTH_STEP * max(last, first + 1)))
