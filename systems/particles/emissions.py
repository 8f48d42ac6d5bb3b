"""What a world's emitters have sent out. No particle is stored: each is a function of its run and of the time.

A *run* is some particles that were born at even intervals along a straight line, under the same settings. An emitter
that holds still or moves steadily adds one every few seconds. A *cloud* is all the runs of one emitter, and outlives
it. Both are columns of a table of lines, as components are.
"""

from __future__ import annotations

import numpy as np

from tain.assets.texture import Texture
from tain.core import limits
from tain.core.maths import Array
from tain.core.world import World


class Run:
    """The lines of a run. particles.glsl reads the first 32, four at a time."""

    ORIGIN, BIRTH = slice(0, 3), 3  # of its first particle
    DRIFT, SERIAL = slice(4, 7), 7  # the emitter's velocity; the number that the first one's chances are drawn from
    AIM, INTERVAL = slice(8, 11), 11
    GRAVITY, DRAG = slice(12, 15), 15
    LIFE, SPEED, SPREAD, VARIATION = 16, 17, 18, 19
    AREA = (slice(20, 23), slice(24, 27), slice(28, 31))  # half of each side
    RADIUS, SWIRL, CLOUD = 23, 27, 31
    COUNT = 32
    SETTINGS = slice(8, 32)
    LINES = 33


LOOK_FIELDS = (
    *("color", "opacity", "end_color", "additive", "size", "growth", "fade_in", "fade_out"),
    *("stretch", "spin", "lit", "brightness", "shape"),
)


class Cloud:
    """The lines of a cloud. It starts with `LOOK_FIELDS`, which particles.glsl reads."""

    LOOK = slice(0, 17)
    SIZE, GROWTH, STRETCH, LIT, SHAPE = 8, 9, 12, 14, 16
    SEED, HIDDEN = 17, 18
    ENTITY = 19  # 0 once its emitter has gone
    DUE, SERIAL = 20, 21  # the share of an interval until the next birth, and that one's serial
    POSITION, TELEPORTS = slice(22, 25), 25  # the emitter's, after the last step
    LAST_RUN = 26
    EARLIER, LATELY = slice(27, 35), slice(35, 43)  # two `Reach`es, which between them hold all that lives
    PROGRESS = slice(20, 43)  # what a step changes
    LINES = 43


class Reach:
    """Bounds on some particles' centres. Each line is a maximum, so the least corner is negated."""

    MOST, NEGATED_LEAST = slice(0, 3), slice(3, 6)
    SPEED, DEATH = 6, 7
    NOTHING = -1e30


SERIALS = 2**24  # which a 32-bit float counts exactly
Kept = tuple[float, Array, Array, tuple[Texture | None, ...]] | None


class Emissions:
    """The runs and clouds of one world.

    Attributes:
        time: When it was last brought up to date.
        textures: Each cloud's, or None.
        edition: A new object whenever runs have been dropped or renumbered. Until then only their counts change.
    """

    def __init__(self, world: World) -> None:
        self.time = 0.0
        self.clear()

    def clear(self) -> None:
        """Forget everything."""
        self._hold(np.zeros((Run.LINES, 0)), np.zeros((Cloud.LINES, 0)), np.zeros(0, object))

    def _hold(self, runs: Array, clouds: Array, textures: Array, room: Array | None = None) -> None:
        """`runs` are the first columns of `room`, if there is any."""
        self.runs, self.clouds, self.textures = runs, clouds, textures
        self._room = runs if room is None else room
        self.edition = object()

    def make_room(self, runs: int) -> None:
        """See that so many runs can be added, by dropping what is over. That renumbers runs and clouds."""
        if self.runs.shape[1] + runs > self._room.shape[1]:
            alive, room = count_alive(self.runs, self.time) > 0, self._room
            needed = np.count_nonzero(alive) * 3 // 2 + 4 * runs + 64
            if not needed <= room.shape[1] <= 2 * needed:  # fresh memory takes longer to fill than a frame has
                room = np.empty((Run.LINES, needed * 9 // 8))
            self._hold(*self._living(alive, room), room)

    def add_runs(self, runs: Array) -> Array:
        """Returns their numbers. There must be room."""
        first = self.runs.shape[1]
        self.runs = self._room[:, : first + runs.shape[1]]
        self.runs[:, first:] = runs
        return np.arange(first, self.runs.shape[1])

    def add_clouds(self, clouds: Array) -> Array:
        """Returns their numbers."""
        first = self.clouds.shape[1]
        self.clouds = np.concatenate([self.clouds, clouds], 1)
        self.textures = np.concatenate([self.textures, np.full(clouds.shape[1], None)])
        return np.arange(first, self.clouds.shape[1])

    def runs_numbered(self, numbers: Array) -> Array:
        """A copy of some runs. Any run stands for -1."""
        return self._room.take(numbers, 1, mode="clip")

    def check_room_for(self, runs: Array) -> None:
        """Raise `LimitError` if there would be too many particles with these."""
        if self.runs[Run.COUNT].sum() + runs[Run.COUNT].sum() > limits.PARTICLES.most:
            alive = count_alive(self.runs, self.time).sum() + count_alive(runs, self.time).sum()
            rounding = self.clouds.shape[1]
            limits.PARTICLES.check(alive - rounding, "all Particles together")

    def deaths(self) -> Array:
        """When the last particle of each cloud is gone."""
        return np.asarray(np.maximum(*(self.clouds[part][Reach.DEATH] for part in (Cloud.EARLIER, Cloud.LATELY))))

    def _living(self, alive: Array, room: Array) -> tuple[Array, Array, Array]:
        """The runs that are alive, at the start of `room`, with the clouds that still matter and their textures."""
        living, wanted = np.flatnonzero(alive), self.clouds[Cloud.ENTITY] > 0
        runs = room[:, : len(living)]
        for line, earlier in zip(runs, self.runs, strict=True):
            line[:] = earlier.take(living)
        owners = runs[Run.CLOUD].astype(int)
        wanted[owners] = True
        runs[Run.CLOUD] = (wanted.cumsum() - 1)[owners]
        clouds = self.clouds.compress(wanted, 1)
        numbers = np.append(np.where(alive, alive.cumsum() - 1, -1), -1)
        clouds[Cloud.LAST_RUN] = numbers[clouds[Cloud.LAST_RUN].astype(int)]
        return runs, clouds, self.textures[wanted]

    def kept(self) -> Kept:
        """All that still matters, as data."""
        if not self.clouds.size:
            return None
        alive = count_alive(self.runs, self.time) > 0
        runs, clouds, textures = self._living(alive, np.empty((Run.LINES, np.count_nonzero(alive))))
        return self.time, runs, clouds, tuple(textures.tolist())

    def restore(self, kept: Kept) -> None:
        """Take back what `kept` gave, which may have come by way of a file."""
        if kept is None:
            self.clear()
            return
        time, runs, clouds, textures = kept
        if not _is_sound(runs, clouds) or len(textures) != clouds.shape[1]:
            raise ValueError("its particles are damaged")
        self.time = float(time)
        known = [each if isinstance(each, Texture) else None for each in textures]
        self._hold(runs.astype(float, "C"), clouds.astype(float), np.fromiter(known, object, len(known)))
        self.check_room_for(runs[:, :0])


def count_alive(runs: Array, time: float) -> Array:
    """For each run, how many of its particles have not reached the end of `life`. They are its last ones."""
    dead = time - runs[Run.LIFE]
    dead -= runs[Run.BIRTH]
    dead /= runs[Run.INTERVAL] + 1e-15  # which is 0 for a burst
    np.maximum(np.ceil(dead, out=dead), 0, out=dead)
    return np.asarray(np.maximum(runs[Run.COUNT] - dead, 0))


def _is_sound(runs: Array, clouds: Array) -> bool:
    for table, lines in ((runs, Run.LINES), (clouds, Cloud.LINES)):
        if not (isinstance(table, np.ndarray) and table.ndim == 2 and len(table) == lines and np.isfinite(table).all()):
            return False
    owners, last_runs = runs[Run.CLOUD], clouds[Cloud.LAST_RUN]
    owned = (owners >= 0) & (owners < clouds.shape[1]) & (runs[Run.INTERVAL] >= 0)
    owned &= (runs[Run.COUNT] >= 0) & (runs[Run.COUNT] < 2**31)
    return bool(owned.all() and ((last_runs >= -1) & (last_runs < runs.shape[1])).all())
