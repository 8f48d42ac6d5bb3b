"""The arithmetic of runs: what emitters send out in a step, and how far that can get."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from tain.core.maths import Array
from tain.systems.particles.emissions import SERIALS, Reach, Run

_LONGEST = 4.0  # seconds of births in one run, so that 32 bits tell their ages apart
_ON_TIME, _ON_COURSE = 1e-6, 1e-4  # seconds and metres


def blank_runs(settings: Mapping[str, Array], axes: Array, clouds: Array) -> Array:
    """A run with no particles yet for each emitter, from its fields and the axes of its world matrix."""
    runs = np.zeros((Run.LINES, len(clouds)))
    axes = axes / np.maximum(np.sqrt((axes * axes).sum(0)), 1e-30)
    aim = (axes * settings["direction"]).sum(1)
    aim[1] += ~aim.any(0)  # an entity that is scaled to nothing has no axes
    runs[Run.AIM] = aim / np.maximum(np.sqrt((aim * aim).sum(0)), 1e-30)
    for number, lines in enumerate(Run.AREA):
        runs[lines] = axes[:, number] * (settings["area"][number] / 2)
    for name in ("gravity", "drag", "life", "speed", "variation", "radius", "swirl"):
        runs[getattr(Run, name.upper())] = settings[name]
    runs[Run.SPREAD], runs[Run.CLOUD] = np.radians(settings["spread"]), clouds
    return runs


def continues(earlier: Array, later: Array) -> Array:
    """For each pair of runs, whether the particles of the later one are just those that the earlier would have next."""
    span = earlier[Run.COUNT] * earlier[Run.INTERVAL]
    fits = (earlier[Run.SETTINGS] == later[Run.SETTINGS]).all(0) & (span < _LONGEST)
    fits &= np.abs(earlier[Run.BIRTH] + span - later[Run.BIRTH]) < _ON_TIME
    fits &= (earlier[Run.SERIAL] + earlier[Run.COUNT]) % SERIALS == later[Run.SERIAL]
    astray = np.abs(earlier[Run.ORIGIN] + earlier[Run.DRIFT] * span - later[Run.ORIGIN])
    astray += np.abs(earlier[Run.DRIFT] - later[Run.DRIFT]) * _duration(later)
    return np.asarray(fits & (astray.max(0) < _ON_COURSE))


def envelopes(runs: Array) -> Array:
    """For each run, the `Reach` of any particle that it might send out from the world's origin at time 0."""
    life, speed, gravity = runs[Run.LIFE], runs[Run.SPEED], runs[Run.GRAVITY]
    drag = np.maximum(runs[Run.DRAG], 1e-6 / life)
    coasting = -np.expm1(-drag * life) / drag  # metres for each metre a second of launch
    falling = (life - coasting) / drag  # and for each metre a second squared of gravity
    angles = np.arccos(runs[Run.AIM].clip(-1, 1))
    launch = np.cos(np.maximum(np.concatenate([angles, np.pi - angles]) - runs[Run.SPREAD], 0)) * (speed * coasting)
    scatter = sum(np.abs(runs[lines]) for lines in Run.AREA) + runs[Run.RADIUS] + runs[Run.SWIRL] + _ON_COURSE
    reach = np.empty((8, len(life)))
    reach[:6] = np.concatenate([scatter, scatter]) + np.maximum(launch, 0)
    reach[:6] += np.maximum(_both_ways(gravity * falling), 0)
    reach[Reach.SPEED] = speed + np.abs(gravity).sum(0) * coasting
    reach[Reach.DEATH] = life
    return reach


def reach_of(runs: Array, envelopes: Array) -> Array:
    """For each run, a `Reach` that holds all of its particles for all of their lives."""
    duration, reach = _duration(runs), envelopes.copy()
    start, end = runs[Run.ORIGIN], runs[Run.ORIGIN] + runs[Run.DRIFT] * duration
    reach[Reach.MOST] += np.maximum(start, end)
    reach[Reach.NEGATED_LEAST] -= np.minimum(start, end)
    reach[Reach.DEATH] += runs[Run.BIRTH] + duration
    return reach


def _duration(runs: Array) -> Array:
    return np.asarray((runs[Run.COUNT] - 1) * runs[Run.INTERVAL])


def _both_ways(vectors: Array) -> Array:
    return np.concatenate([vectors, -vectors])
