"""One step of all emitters at once."""

from __future__ import annotations

import numpy as np

from tain.components.particles import Particles
from tain.components.transform import Parent, Transform
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.particles.emissions import SERIALS, Cloud, Emissions, Kept, Reach, Run
from tain.systems.particles.emitter_arrays import Emitters
from tain.systems.particles.runs import continues, reach_of

_SLACK = 1e-9  # sixty sixtieths add up to a little more or less than one
_BARE = {Particles, Transform, Parent}


def particles(world: World, dt: float) -> None:
    """Note what each emitter has sent out in this step, and despawn the bursts that are over."""
    emissions, count = world.derived(Emissions), len(world.having(Particles))
    if not (count or emissions.clouds.size):
        return
    emissions.time = world.time
    emissions.make_room(2 * count)
    emitters = world.derived(Emitters)
    emitters.follow(world, emissions)
    if count:
        step = _Step(world, emissions, emitters, 0.0 if world.paused else dt)
        step.send_out()
        step.despawn_spent()
    elif emissions.deaths().max() < world.time:
        emissions.clear()


class _Step:
    """The emitters at the end of a step of so many seconds, with a copy of each one's cloud."""

    def __init__(self, world: World, emissions: Emissions, emitters: Emitters, seconds: float) -> None:
        self.world, self.emissions, self.emitters, self.seconds = world, emissions, emitters, seconds
        self.settings, self.clouds = emitters.settings, emissions.clouds.take(emitters.clouds, 1)
        self.deaths_before = emissions.deaths()

    def send_out(self) -> None:
        """Add this step's births to the runs."""
        emissions, emitters, settings, clouds = self.emissions, self.emitters, self.settings, self.clouds
        over = clouds[Cloud.EARLIER][Reach.DEATH] < emissions.time
        if over.any():
            np.copyto(clouds[Cloud.EARLIER], clouds[Cloud.LATELY], where=over)
            np.copyto(clouds[Cloud.LATELY], Reach.NOTHING, where=over)
        self._add(self._steady(), may_continue=True)
        if emitters.is_new.any() or settings["waiting"].any():
            self._add(self._bursts(), may_continue=False)
            table = self.world.table(Particles)
            table["started"][emitters.rows], table["waiting"][emitters.rows] = 1, 0
            self.world.touch(Particles, emitters.rows)
        clouds[Cloud.POSITION], clouds[Cloud.TELEPORTS] = emitters.positions, emitters.teleports
        emissions.clouds[Cloud.PROGRESS, emitters.clouds] = clouds[Cloud.PROGRESS]

    def _steady(self) -> Array:
        """The births that each emitter's rate calls for, along the way that it has come."""
        emitters, clouds, rate = self.emitters, self.clouds, self.settings["rate"]
        runs = emitters.blank.copy()
        seconds = self.seconds + emitters.is_new * self.settings["warm"] * self.settings["life"]
        due, earned = clouds[Cloud.DUE], rate * seconds
        count = np.maximum(np.ceil(earned - due - _SLACK), 0) * (earned > 0)
        interval = 1 / np.maximum(rate, _SLACK)
        age = seconds - due * interval  # of the first
        if self.seconds:
            glided = ~emitters.is_new & (clouds[Cloud.TELEPORTS] == emitters.teleports)
            runs[Run.DRIFT] = (emitters.positions - clouds[Cloud.POSITION]) * (glided / self.seconds)
        runs[Run.ORIGIN] = emitters.positions - runs[Run.DRIFT] * age
        runs[Run.BIRTH], runs[Run.INTERVAL], runs[Run.COUNT] = self.emissions.time - age, interval, count
        clouds[Cloud.DUE] = due + count - earned
        return runs

    def _bursts(self) -> Array:
        runs, settings = self.emitters.blank.copy(), self.settings
        runs[Run.ORIGIN], runs[Run.BIRTH] = self.emitters.positions, self.emissions.time
        runs[Run.COUNT] = settings["burst"] * (settings["started"] == 0) + settings["waiting"]
        return runs

    def _add(self, runs: Array, may_continue: bool) -> None:
        """Of a run for each emitter, keep those that have particles."""
        emissions, clouds, sends = self.emissions, self.clouds, runs[Run.COUNT] > 0
        if not sends.any():
            return
        emissions.check_room_for(runs)
        runs[Run.SERIAL] = clouds[Cloud.SERIAL]
        clouds[Cloud.SERIAL] = (clouds[Cloud.SERIAL] + runs[Run.COUNT]) % SERIALS
        lately = clouds[Cloud.LATELY]
        np.maximum(lately, reach_of(runs, self.emitters.envelopes), out=lately, where=sends)
        last = clouds[Cloud.LAST_RUN].astype(int)
        joins = sends & (last >= 0) & may_continue
        if joins.any():
            joins &= continues(emissions.runs_numbered(last), runs)
            emissions.runs[Run.COUNT][last[joins]] += runs[Run.COUNT][joins]
            sends &= ~joins
        if sends.any():
            clouds[Cloud.LAST_RUN][sends] = emissions.add_runs(runs.compress(sends, 1))

    def despawn_spent(self) -> None:
        """An entity that was only there for one burst goes when that is over."""
        world, emitters = self.world, self.emitters
        once = (self.settings["rate"] == 0) & (self.settings["burst"] > 0)
        if not once.any():
            return
        had_any = emitters.is_new | (self.deaths_before[emitters.clouds] > Reach.NOTHING)
        just_over = once & had_any & (self.emissions.deaths()[emitters.clouds] < world.time)
        for entity in world.row_entities[emitters.rows[just_over]].tolist():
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
