"""The particles that there are to draw at one moment, cloud by cloud. It uses no GL."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tain.assets.sprites import SHAPES
from tain.assets.texture import Texture
from tain.components.particles import Particles
from tain.components.transform import Hidden, Parent
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.particles.emissions import Cloud, Emissions, Reach, Run, count_alive
from tain.systems.particles.emitter_arrays import clouds_as_they_look

_LOOK_FLOATS = 20
_FAR = 1e12  # metres


@dataclass(frozen=True, eq=False)
class Clouds:
    """A new one whenever anything about them differs. Only those that show have a place in `firsts` and what follows.

    Attributes:
        runs, edition: As `Emissions` has them.
        particles: For each, its run, and its number in that less its own place here. A cloud's lie together, oldest
            first.
        looks: For every cloud, the floats that particles.glsl reads. Its shape is a place in `sprites`.
        firsts, counts: Where each one's particles are.
        boxes: Around each, as `Scene.clusters` has them: its centre, a one, and half of its size.
    """

    time: float
    runs: Array
    edition: object
    particles: Array
    looks: Array
    sprites: tuple[str | Texture, ...]
    lit: bool
    firsts: Array
    counts: Array
    boxes: Array


class CloudWatcher:
    """Gives a world's `Clouds`, the same ones for as long as nothing has changed."""

    def __init__(self) -> None:
        self._state: object = None
        self._clouds: Clouds | None = None

    def follow(self, world: World, behind: float = 0.0) -> Clouds | None:
        """As they were so many seconds ago; None if there is nothing to draw."""
        emissions = world.derived(Emissions)
        if not emissions.runs.size:
            self._state = self._clouds = None
            return None
        time = emissions.time - behind
        state = (emissions.edition, emissions.runs.shape, time, world.stamp(Particles, Hidden, Parent))
        if state != self._state:
            self._state, self._clouds = state, _clouds_at(world, emissions, time)
        return self._clouds


def particles_reach(world: World, point: list[float]) -> float:
    """A power of two above twice the distance from a point to any particle; 0 if there are none."""
    emissions = world.derived(Emissions)
    if not emissions.runs.size:
        return 0.0
    reach = np.maximum(emissions.clouds[Cloud.EARLIER], emissions.clouds[Cloud.LATELY]).max(1)
    furthest = np.maximum(reach[Reach.MOST] - point, reach[Reach.NEGATED_LEAST] + point)
    furthest = np.fmin(furthest, _FAR).clip(0)  # a scene too large for any number has no centre
    return float(2.0 ** int(2 * math.hypot(*furthest.tolist())).bit_length())


def _clouds_at(world: World, emissions: Emissions, time: float) -> Clouds | None:
    clouds, textures = clouds_as_they_look(world, emissions)
    particles, counts = _listed(emissions, time, clouds[Cloud.HIDDEN] == 0)
    showing = np.flatnonzero(counts)
    if not len(showing):
        return None
    counts = counts[showing]
    looks = np.zeros((clouds.shape[1], _LOOK_FLOATS), np.float32)
    looks[:, : Cloud.SEED + 1] = clouds[: Cloud.SEED + 1].T
    clouds, own_textures = clouds.take(showing, 1), textures[showing].tolist()
    places = {texture: place for place, texture in enumerate(filter(None, dict.fromkeys(own_textures)), len(SHAPES))}
    if places:
        own = np.fromiter(map((places | {None: -1}).__getitem__, own_textures), int, len(showing))
        looks[showing, Cloud.SHAPE] = np.where(own < 0, clouds[Cloud.SHAPE], own)
    return Clouds(
        time=time,
        runs=emissions.runs,
        edition=emissions.edition,
        particles=particles,
        looks=looks,
        sprites=(*SHAPES, *places),
        lit=bool(clouds[Cloud.LIT].any()),
        firsts=counts.cumsum(dtype=np.int32) - counts,
        counts=counts,
        boxes=_boxes(clouds),
    )


def _listed(emissions: Emissions, time: float, shown: Array) -> tuple[Array, Array]:
    """The `particles` of the clouds that are shown, and how many each cloud has."""
    runs = emissions.runs
    counts = count_alive(runs, time).astype(np.int32)
    owners = runs[Run.CLOUD].astype(np.uint16 if len(shown) <= 1 << 16 else int)  # which sorts in linear time
    if not shown.all():
        counts *= shown.take(owners)
    totals = np.bincount(owners, counts, len(shown)).astype(np.int32)
    order = np.argsort(owners, kind="stable")
    counts = counts.take(order)
    listed = np.empty((2, len(order)), np.int32)
    listed[0], listed[1] = order, runs[Run.COUNT].take(order) - counts.cumsum()
    return listed.repeat(counts, 1), totals


def _boxes(clouds: Array) -> Array:
    reach = np.maximum(clouds[Cloud.EARLIER], clouds[Cloud.LATELY])
    most, least = reach[Reach.MOST], -reach[Reach.NEGATED_LEAST]
    margin = (
        0.75 * clouds[Cloud.SIZE] * np.maximum(clouds[Cloud.GROWTH], 1) + clouds[Cloud.STRETCH] * reach[Reach.SPEED]
    )
    return np.concatenate([(most + least) / 2, np.ones((1, len(margin))), (most - least) / 2 + margin])
