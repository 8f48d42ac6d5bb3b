"""One step of all emitters at once."""

from __future__ import annotations

import numpy as np

from tain.components.particles import UNSET, Particles
from tain.components.transform import Hidden, Parent, Transform
from tain.core import limits
from tain.core.clock import STEP
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.particles.emissions import SERIALS, Cloud, Emissions, Kept, Reach, Run, looks_of
from tain.systems.particles.runs import blank_runs, continues, reach_of
from tain.systems.spatial.transforms import hierarchy, world_matrices

_SLACK = 1e-9  # of an interval: sixty sixtieths add up to a little more or less than one
_SEED_STRIDE = 10_368_889  # SERIALS over the golden ratio, which keeps any few seeds' serials far apart
_BARE = {Particles, Transform, Parent}


def particles(world: World, dt: float) -> None:
    """Note what each emitter has sent out in this step, and despawn the bursts that are over."""
    emissions = world.derived(Emissions)
    if not (world.having(Particles) or emissions.clouds.size):
        return
    seconds = 0.0 if world.paused else dt
    emissions.time = world.time
    rows = emitter_rows(world)
    if len(rows):
        emissions.make_room(2 * len(rows))
    step = _Step(world, emissions, rows, seconds)
    if len(rows):
        step.send_out()
        step.despawn_spent()
    elif emissions.deaths().max() < world.time:
        emissions.clear()


def emitter_rows(world: World) -> Array:
    """The rows of the entities with `Particles`, in id order."""
    rows = np.flatnonzero(world.table(Particles).present)
    return rows[np.argsort(world.row_entities[rows], kind="stable")]


def clouds_of(world: World, emissions: Emissions, rows: Array) -> Array:
    """The number of each emitter's cloud, or -1 if it has none yet."""
    if not emissions.clouds.size:
        return np.full(len(rows), -1)
    entities, owners = world.row_entities[rows], emissions.clouds[Cloud.ENTITY]
    order = np.argsort(owners, kind="stable")
    found = order.take(owners[order].searchsorted(entities), mode="clip")
    return np.where((owners[found] == entities) & (world.table(Particles)["started"][rows] > 0), found, -1)


def are_hidden(world: World, rows: Array) -> Array:
    """For some rows, whether each or one of its ancestors is `Hidden`."""
    return np.asarray(hierarchy(world).summed(world.table(Hidden).present, rows))


class _Step:
    """The emitters as they are at the end of a step, each with its cloud."""

    def __init__(self, world: World, emissions: Emissions, rows: Array, seconds: float) -> None:
        self.world, self.emissions, self.rows, self.seconds = world, emissions, rows, seconds
        table = world.table(Particles)
        numbers = table.numbers.take(rows, 1)
        self.settings = {
            name: numbers[field.column if field.width == 1 else slice(field.column, field.column + field.width)]
            for name, field in table.fields.items()
        }
        self.matrices = world_matrices(world)[..., rows]
        self.teleports = hierarchy(world).summed(world.table(Transform)["teleports"], rows)
        self.numbers = clouds_of(world, emissions, rows)
        self.is_new = self.numbers < 0
        if self.is_new.any():
            self.numbers[self.is_new] = emissions.add_clouds(self._new_clouds())
        clouds = emissions.clouds
        clouds[Cloud.ENTITY] = 0
        clouds[Cloud.ENTITY, self.numbers] = world.row_entities[rows]
        clouds[Cloud.LOOK, self.numbers], emissions.textures[self.numbers] = looks_of(world, rows)
        clouds[Cloud.HIDDEN, self.numbers] = are_hidden(world, rows)

    def _new_clouds(self) -> Array:
        given = self.settings["seed"][self.is_new]
        own = 1009 * round(self.world.time / STEP) + np.flatnonzero(self.is_new)
        clouds = np.zeros((Cloud.LINES, len(given)))
        seeds = np.where(given == UNSET, own, given) % SERIALS
        clouds[Cloud.SEED] = clouds[Cloud.SERIAL] = seeds * _SEED_STRIDE % SERIALS
        clouds[Cloud.LAST_RUN] = -1
        clouds[Cloud.EARLIER] = clouds[Cloud.LATELY] = Reach.NOTHING
        return clouds

    def send_out(self) -> None:
        """Add this step's births to the runs."""
        emissions, settings = self.emissions, self.settings
        clouds = emissions.clouds.take(self.numbers, 1)
        over = np.flatnonzero(clouds[Cloud.EARLIER][Reach.DEATH] < emissions.time)
        clouds[Cloud.EARLIER, over] = clouds[Cloud.LATELY, over]
        clouds[Cloud.LATELY, over] = Reach.NOTHING
        blank = blank_runs(settings, self.matrices, self.numbers)
        self._add(clouds, self._steady(clouds, blank.copy()), may_continue=True)
        starting = settings["started"] == 0
        if starting.any() or settings["waiting"].any():
            blank[Run.BIRTH] = emissions.time
            blank[Run.COUNT] = settings["burst"] * starting + settings["waiting"]
            self._add(clouds, blank, may_continue=False)
            table = self.world.table(Particles)
            table["started"][self.rows], table["waiting"][self.rows] = 1, 0
            self.world.touch(Particles, self.rows)
        clouds[Cloud.POSITION], clouds[Cloud.TELEPORTS] = self.matrices[:, 3], self.teleports
        emissions.clouds[:, self.numbers] = clouds
        if emissions.runs[Run.COUNT].sum() > limits.PARTICLES.most:
            alive = emissions.runs[Run.COUNT] - emissions.first_alive(emissions.time)
            limits.PARTICLES.check(alive.sum() - len(self.rows), "all Particles together")

    def _steady(self, clouds: Array, runs: Array) -> Array:
        """Fill in the births that each emitter's rate calls for, along the way that it has come."""
        rate = self.settings["rate"]
        seconds = self.seconds + self.is_new * self.settings["warm"] * self.settings["life"]
        due, earned = clouds[Cloud.DUE], rate * seconds
        count = np.maximum(np.ceil(earned - due - _SLACK), 0) * (earned > 0)
        interval = 1 / np.maximum(rate, 1e-9)
        age = seconds - due * interval  # of the first
        if self.seconds:
            glided = ~self.is_new & (clouds[Cloud.TELEPORTS] == self.teleports)
            runs[Run.DRIFT] = (runs[Run.ORIGIN] - clouds[Cloud.POSITION]) * (glided / self.seconds)
        runs[Run.ORIGIN] -= runs[Run.DRIFT] * age
        runs[Run.BIRTH], runs[Run.INTERVAL], runs[Run.COUNT] = self.emissions.time - age, interval, count
        clouds[Cloud.DUE] = due + count - earned
        return runs

    def _add(self, clouds: Array, runs: Array, may_continue: bool) -> None:
        """Keep those runs that have particles. Each goes with the cloud in the same place."""
        emissions, sending = self.emissions, np.flatnonzero(runs[Run.COUNT])
        if not len(sending):
            return
        runs[Run.SERIAL] = clouds[Cloud.SERIAL]
        clouds[Cloud.SERIAL] = (clouds[Cloud.SERIAL] + runs[Run.COUNT]) % SERIALS
        runs = runs.take(sending, 1)
        clouds[Cloud.LATELY, sending] = np.maximum(clouds[Cloud.LATELY, sending], reach_of(runs))
        last = clouds[Cloud.LAST_RUN, sending].astype(int)
        joins = (last >= 0) & may_continue
        if joins.any():
            joins &= continues(emissions.runs[:, last], runs)
            emissions.runs[Run.COUNT, last[joins]] += runs[Run.COUNT, joins]
        if not joins.all():
            clouds[Cloud.LAST_RUN, sending[~joins]] = emissions.add_runs(runs.compress(~joins, 1))

    def despawn_spent(self) -> None:
        """An entity that was only there for one burst goes when that is over."""
        world, once = self.world, (self.settings["rate"] == 0) & (self.settings["burst"] > 0)
        if not once.any():
            return
        deaths = self.emissions.deaths()[self.numbers]
        just_over = once & (deaths < world.time) & (deaths >= world.time - self.seconds - _SLACK)
        for entity in world.row_entities[self.rows[just_over]].tolist():
            record = world.find(entity)
            if record is not None and record.name is None and record.keys() <= _BARE and not world.children(entity):
                world.despawn(entity)


def _snapshot(world: World) -> Kept:
    return world.derived(Emissions).kept()


def _restore(world: World, kept: Kept) -> None:
    world.derived(Emissions).restore(kept)


def plugin(world: World) -> None:
    """Send out particles, and keep them through rewinds, edits and saves."""
    world.add_system(particles, "output")
    world.keep_state("particles", _snapshot, _restore)
