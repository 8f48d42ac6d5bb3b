"""A world's emitters as arrays, each with its cloud. They are read again only when one has changed."""

from __future__ import annotations

import numpy as np

from tain.components.particles import UNSET, Particles
from tain.components.transform import Hidden, Parent, Transform
from tain.core import limits
from tain.core.clock import STEP
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.particles.emissions import LOOK_FIELDS, SERIALS, Cloud, Emissions, Reach
from tain.systems.particles.runs import blank_runs, envelopes
from tain.systems.spatial.hierarchy import hierarchy
from tain.systems.spatial.transforms import matrices_of_rows

_SEED_STRIDE = 10_368_889  # SERIALS over the golden ratio, which keeps any few seeds' serials far apart
_SEEDS_IN_A_STEP = 1009
_LOOK_LINES = np.concatenate(
    [(field := getattr(Particles, name)).column + np.arange(field.width) for name in LOOK_FIELDS]
)


class Emitters:
    """The emitters, in id order.

    Attributes:
        settings: Their fields by name.
        clouds: The number of each one's cloud.
        is_new: Whether it has got that in this step.
        blank, envelopes: A run for each that has no particles yet, and its `Reach` around its origin.
    """

    def __init__(self, world: World) -> None:
        self._stamp: object = None
        self._moves: object = None
        self._axes: Array | None = None

    def are_known(self, world: World, emissions: Emissions) -> bool:
        """Whether nothing but their poses has changed since the last step."""
        return self._stamp == _stamp(world, emissions)

    def follow(self, world: World, emissions: Emissions) -> None:
        """Catch up. New emitters get clouds, and the clouds of those that have gone are left to themselves."""
        if self.are_known(world, emissions):
            self.is_new: Array = np.zeros(len(self.rows), bool)
        else:
            self._read(world, emissions)
            self._stamp, self._moves, self._axes = _stamp(world, emissions), None, None
        if self._moves != (moves := world.stamp(Transform)) and len(self.rows):
            self._moves, matrices = moves, matrices_of_rows(world, self.rows)
            self.positions = matrices[:, 3]
            self.teleports = hierarchy(world).summed(world.table(Transform)["teleports"], self.rows)
            if self._axes is None or (self._axes != matrices[:, :3]).any():
                self._axes = matrices[:, :3]
                self.blank = blank_runs(self.settings, self._axes, self.clouds)
                self.envelopes = envelopes(self.blank)

    def _read(self, world: World, emissions: Emissions) -> None:
        table = world.table(Particles)
        self.rows, self.clouds = _with_clouds(world, emissions)
        numbers = table.numbers.take(self.rows, 1)
        self.settings = {
            name: numbers[field.column if field.width == 1 else slice(field.column, field.column + field.width)]
            for name, field in table.fields.items()
        }
        self.is_new = self.clouds < 0
        if self.is_new.any():
            self.clouds[self.is_new] = emissions.add_clouds(self._new_clouds(world))
        emissions.clouds[Cloud.ENTITY] = 0
        emissions.clouds[Cloud.ENTITY, self.clouds] = world.row_entities[self.rows]
        _dress(world, self.rows, self.clouds, emissions.clouds, emissions.textures)
        in_use = (emissions.clouds[Cloud.ENTITY] > 0) | (emissions.deaths() > emissions.time)
        limits.PARTICLE_TEXTURES.check(len(set(emissions.textures[in_use].tolist()) - {None}))

    def _new_clouds(self, world: World) -> Array:
        given = self.settings["seed"][self.is_new]
        own = _SEEDS_IN_A_STEP * round(world.time / STEP) + np.flatnonzero(self.is_new)
        clouds = np.zeros((Cloud.LINES, len(given)))
        seeds = np.where(given == UNSET, own, given) % SERIALS
        clouds[Cloud.SEED] = clouds[Cloud.SERIAL] = seeds * _SEED_STRIDE % SERIALS
        clouds[Cloud.LAST_RUN] = -1
        clouds[Cloud.EARLIER] = clouds[Cloud.LATELY] = Reach.NOTHING
        return clouds


def clouds_as_they_look(world: World, emissions: Emissions) -> tuple[Array, Array]:
    """The clouds and their textures, with what an edit or the inspector has done to them since the last step."""
    if world.derived(Emitters).are_known(world, emissions):
        return emissions.clouds, emissions.textures
    clouds, textures = emissions.clouds.copy(), emissions.textures.copy()
    rows, numbers = _with_clouds(world, emissions)
    _dress(world, rows[numbers >= 0], numbers[numbers >= 0], clouds, textures)
    return clouds, textures


def _stamp(world: World, emissions: Emissions) -> object:
    return world.stamp(Particles, Hidden, Parent), world.table(Particles).rewritten, emissions.edition


def _with_clouds(world: World, emissions: Emissions) -> tuple[Array, Array]:
    """The emitters' rows in id order, and the number of each one's cloud, or -1 if it has none yet."""
    table = world.table(Particles)
    rows = np.flatnonzero(table.present)
    rows = rows[np.argsort(world.row_entities[rows], kind="stable")]
    if not emissions.clouds.size:
        return rows, np.full(len(rows), -1)
    entities, owners = world.row_entities[rows], emissions.clouds[Cloud.ENTITY]
    order = np.argsort(owners, kind="stable")
    found = order.take(owners[order].searchsorted(entities), mode="clip")
    return rows, np.where((owners[found] == entities) & (table["started"][rows] > 0), found, -1)


def _dress(world: World, rows: Array, numbers: Array, clouds: Array, textures: Array) -> None:
    """Give some clouds the looks of the emitters in these rows."""
    table = world.table(Particles)
    clouds[Cloud.LOOK, numbers] = table.numbers[_LOOK_LINES[:, None], rows]
    clouds[Cloud.HIDDEN, numbers] = hierarchy(world).summed(world.table(Hidden).present, rows)
    textures[numbers] = table.objects[Particles.texture.object_column, rows]
