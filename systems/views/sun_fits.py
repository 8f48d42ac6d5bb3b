"""Fits a sun's shadow maps to the scene: one to all that the cameras reach, and sharper ones inside that."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tain.core.maths import Array
from tain.systems.scene.scene import Scene
from tain.systems.views.view import Lens

_CLOSE = 32.0  # metres across a map that follows the camera, in a scene too large for one
_RANGE = 2  # times a camera's `far`, within which there are shadows: mirrors see further than it does
_GAP = 3  # what lies this many times as far away as all that is nearer is far off
_DEPTH_STEP = 16  # metres; whole steps, so that small movements leave a map as it is
_MANY = 16  # instances in a cluster
_parts: WeakKeyDictionary[Scene, dict[int, Array]] = WeakKeyDictionary()  # of stretched clusters, by their tokens


class Fit(NamedTuple):
    """A box that holds shadows, along the light's right, up and ahead. Its centre moves by steps of `snap` or more."""

    centre: Array
    width: float
    depths: tuple[float, float]
    snap: float = 0.0


class _Things(NamedTuple):
    """Boxes as `Scene` has them, and the cluster that each belongs to."""

    boxes: Array
    clusters: Array


def fit_sun(scene: Scene, basis: Array, lenses: Sequence[Lens]) -> list[Fit]:
    """The maps for some cameras that are near each other, widest first. `basis` is the light's right, up and ahead."""
    eyes = np.array([lens.rays[:3, 3] for lens in lenses])
    reach = max(_RANGE * (lens.far or math.inf) + lens.longest_ray for lens in lenses)
    things = _things(scene)
    within_reach = math.dist(eyes[0].tolist(), scene.centre) + scene.radius < reach
    fits = [_fit(scene, basis, things) if within_reach else _fit_around(scene, basis, things, eyes, reach)]
    if fits[0].width > _CLOSE and (radius := _neighbourhood(things.boxes, eyes[0])) < reach:
        near = _fit_around(scene, basis, things, eyes[:1], radius)
        fits += [near] if near.width <= fits[0].width / 2 else []
    if fits[-1].width > 1.5 * _CLOSE:
        ahead = basis[:2] @ (eyes[0] + lenses[0].front[:3] * _CLOSE / 4)
        fits.append(Fit(ahead, _CLOSE, fits[-1].depths, _CLOSE / 16))
    return fits


def _things(scene: Scene) -> _Things:
    """The clusters, but the parts of any that is stretched, as by one stray among its instances."""
    counts = scene.cluster_ends - scene.cluster_starts
    numbers = np.arange(len(counts))
    if scene.radius < 2 * _CLOSE or counts.max(initial=0) < 2:
        return _Things(scene.clusters, numbers)
    stretched = scene.clusters[4:].max(0) > 2 * _CLOSE
    known, tokens = _parts.get(scene, {}), scene.tokens[stretched].tolist()
    parts = [
        known[token] if token in known else _parts_of(scene, cluster)
        for token, cluster in zip(tokens, numbers[stretched].tolist(), strict=True)
    ]
    _parts[scene] = dict(zip(tokens, parts, strict=True))
    boxes = np.concatenate([scene.clusters[:, ~stretched], *parts], 1)
    owners = numbers[stretched].repeat([part.shape[1] for part in parts])
    return _Things(boxes, np.concatenate([numbers[~stretched], owners]))


def _parts_of(scene: Scene, cluster: int) -> Array:
    """The boxes of a cluster's instances. If they are many, small neighbours in one cell of a grid share a box."""
    boxes = scene.boxes[:, scene.cluster_starts[cluster] : scene.cluster_ends[cluster]]
    if boxes.shape[1] <= _MANY:
        return boxes.copy()
    alone = (boxes[4:].max(0) > _CLOSE / 4) * np.arange(1, boxes.shape[1] + 1)
    cells = np.vstack([boxes[:3] // (1.5 * _CLOSE), alone])
    order = np.lexsort(cells)
    boxes, cells = boxes[:, order], cells[:, order]
    starts = np.append(0, (cells[:, 1:] != cells[:, :-1]).any(0).nonzero()[0] + 1)
    low, high = (
        np.minimum.reduceat(boxes[:3] - boxes[4:], starts, 1),
        np.maximum.reduceat(boxes[:3] + boxes[4:], starts, 1),
    )
    return np.vstack([(low + high) / 2, np.ones(len(starts)), (high - low) / 2])


def _distances(boxes: Array, eye: Array, side: int = -1) -> Array:
    """How far each box's nearest point is, or with `side` 1 its furthest."""
    apart = np.maximum(np.abs(boxes[:3] - eye[:, None]) + side * boxes[4:], 0)
    return np.asarray(np.sqrt((apart * apart).sum(0)))


def _neighbourhood(boxes: Array, eye: Array) -> float:
    """A radius about the eye that holds all but what is far off, or infinity if nothing is."""
    nearest, furthest = _distances(boxes, eye), _distances(boxes, eye, 1)
    order = nearest.argsort()
    scenery = boxes[4:].max(0) > _CLOSE  # ground and the like lead everywhere, so they join nothing to anything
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
    return _fit(scene, basis, _Things(things.boxes[:, near], things.clusters[near]), window)


def _fit(scene: Scene, basis: Array, things: _Things, window: tuple[Array, Array] | None = None) -> Fit:
    casters = scene.casters[things.clusters]
    if not casters.any():
        return Fit(np.zeros(2), 1.0, (-1.0, 1.0))
    centres, halves = basis @ things.boxes[:3], np.abs(basis) @ things.boxes[4:]
    low, high = centres - halves, centres + halves
    if window:
        low, high = (np.clip(ends, window[0][:, None], window[1][:, None]) for ends in (low, high))
    first, last = math.floor(low[2].min() / _DEPTH_STEP - 0.01), math.ceil(high[2].max() / _DEPTH_STEP + 0.01)
    least, most = low[:2, casters].min(1), high[:2, casters].max(1)
    # A floor cannot shadow itself, so shadows lie within the outline of all the rest.
    widest = int((halves[0] * halves[1] * casters).argmax())
    if len(casters) > 1 and scene.is_convex(things.clusters[widest]):
        rest = np.arange(len(casters)) != widest
        least, most = np.maximum(least, low[:2, rest].min(1)), np.minimum(most, high[:2, rest].max(1))
    width = 2 ** (math.ceil(2 * math.log2(max(float((most - least).max()), 1e-3) * 1.02)) / 2)
    return Fit((least + most) / 2, width, (_DEPTH_STEP * first, _DEPTH_STEP * max(last, first + 1)))
