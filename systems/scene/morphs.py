"""Morph weights and bounds for every instance that has morph targets."""

from __future__ import annotations

import numpy as np

from tain.assets.bend import morph_amounts, morph_reach
from tain.components.mesh import Morph, morph_owner
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.scene.batches import Batch


class Morphs:
    """The weights of a scene's instances that have morph targets.

    Attributes:
        instances: Their numbers in the scene.
        texels: For each, (amount, target) for the targets that count, and then an amount of 0. A new array whenever
            any has changed.
        starts: Where each one's texels begin.
        bounds: The least and the greatest corner of each one's box at rest, shaped (2, instances, 3).
        reach: The least and the greatest that they add to each one's vertices, shaped (2, instances, 3).
    """

    def __init__(self, world: World, rows: Array, batches: list[Batch]) -> None:
        self._batches = [batch for batch in batches if batch.geometry.morphs]
        runs = [np.arange(batch.first, batch.first + batch.count) for batch in self._batches]
        self._owners = [[morph_owner(world.record(each)).row for each in world.row_entities[rows[run]]] for run in runs]
        self.instances = np.concatenate([np.zeros(0, int), *runs])
        sizes = [len(batch.geometry.morph_weights) + 1 for batch in self._batches]
        self.starts = np.cumsum([0, *np.repeat(sizes, [len(run) for run in runs])])[:-1]
        bounds = np.array([batch.geometry.bounds for batch in self._batches]).reshape(-1, 2, 3)
        self.bounds = bounds.repeat([len(run) for run in runs], 0).swapaxes(0, 1)
        self._amounts: list[Array] = []
        self._stamp: object = None
        self.texels: Array = np.zeros((0, 4), np.float32)
        self.reach: Array = np.zeros((2, 0, 3))
        self.follow(world)

    def differ(self, world: World) -> bool:
        """Whether any weight may have changed."""
        return bool(self._batches) and world.stamp(Morph) != self._stamp

    def slack(self, instances: Array) -> Array:
        """The most that morph targets move the vertices of each of these instances by, along each axis."""
        slack = np.zeros((len(instances), 3))
        if self._batches:
            _, theirs, ours = np.intersect1d(instances, self.instances, assume_unique=True, return_indices=True)
            slack[theirs] = np.abs(self.reach[:, ours]).max(0)
        return slack

    def follow(self, world: World) -> Array:
        """Read the weights again. Returns the instances whose shapes have changed."""
        if not self.differ(world):
            return self.instances[:0]
        self._stamp, weights = world.stamp(Morph), world.table(Morph).objects[Morph.weights.object_column]
        shapes = [batch.geometry for batch in self._batches]
        amounts = [
            morph_amounts(shape, weights[rows].tolist()) for shape, rows in zip(shapes, self._owners, strict=True)
        ]
        changed = np.ones(len(self.instances), bool)
        if self._amounts:
            changed = np.concatenate([(new != old).any(1) for new, old in zip(amounts, self._amounts, strict=True)])
        if changed.any():
            self._amounts = amounts
            self.texels = np.concatenate([_texels(each) for each in amounts])
            self.reach = np.concatenate(list(map(morph_reach, shapes, amounts)), 1)
        return np.asarray(self.instances[changed])


def _texels(amounts: Array) -> Array:
    """The targets that count go first, since a face has dozens and uses a few at a time."""
    targets = np.argsort(amounts == 0, 1, kind="stable")
    texels = np.zeros((len(amounts), amounts.shape[1] + 1, 4), np.float32)
    texels[:, :-1, 0], texels[:, :-1, 1] = np.take_along_axis(amounts, targets, 1), targets
    return texels.reshape(-1, 4)
