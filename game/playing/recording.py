"""A run's input in a file, and playing it back."""

from __future__ import annotations

import dataclasses
from bisect import bisect_right
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

from tain.components.transform import Parent
from tain.core import limits
from tain.core.arguments import to_numbers
from tain.core.entity import Entity
from tain.core.fields import to_integer, to_number
from tain.core.folders import PathLike
from tain.core.input import Reading, checked_key
from tain.core.schema import Component
from tain.core.world import World
from tain.playing.ticks import Tick, Write
from tain.saving.document import SaveError, read_document, reading, typed, write_document
from tain.saving.values import Reader, Writer
from tain.scripts.draft import generators, set_generators

VERSION = 1
_IDLE = Reading()


class Recorder:
    """Collects the ticks of a run from the start of a level. `seed` is what `random` and `numpy.random` began with."""

    def __init__(self, world: World, seed: int) -> None:
        self._world, self._seed = world, seed
        self._level = world.level.path.name if world.level else None
        self._ticks: list[Tick] = []

    def put(self, index: int, tick: Tick) -> None:
        """Note a step. After a rewind, it takes the place of all from there on."""
        del self._ticks[index:]
        self._ticks.append(self._ticks[-1] if self._ticks and self._ticks[-1] == tick else tick)

    def write(self, path: Path) -> None:
        """Write what there is so far."""
        writer, runs = Writer(self._world), []
        for tick, same in groupby(self._ticks):
            run: dict[str, Any] = {"steps": sum(1 for _ in same)}
            for field in dataclasses.fields(Reading):
                if (value := getattr(tick.reading, field.name)) != field.default:
                    run[field.name] = sorted(value) if isinstance(value, frozenset) else value
            if tick.writes:
                run["writes"] = [
                    [int(entity), writer.names.name(kind), writer.fields(kind, values)]
                    for entity, kind, values in tick.writes
                ]
            runs.append(run)
        body = {"level": self._level, "seed": self._seed, "runs": runs, "shared": writer.shared}
        write_document(path, "recording", VERSION, body)


class Recording:
    """A recording's file, read and checked. Its length is its number of steps. Raises `SaveError`."""

    def __init__(self, path: PathLike) -> None:
        self._path = Path(path).absolute()
        document = read_document(self._path, "recording", VERSION)
        with reading(self._path, "recording"):
            self.seed: int = to_integer(typed(document["seed"], int), low=0) % (1 << 32)
            runs = typed(document["runs"], list)
            self._ends = list(accumulate(to_integer(typed(run["steps"], int), low=1) for run in runs))
            limits.RECORDED_STEPS.check(len(self))
            self._runs = [(_reading(run), typed(run.get("writes", []), list)) for run in runs]
            self._shared = typed(document["shared"], list)
        self._reader: tuple[object, Reader] | None = None

    def __len__(self) -> int:
        return self._ends[-1] if self._ends else 0

    def tick(self, index: int, world: World) -> Tick:
        """One step's tick, for the world that is about to run it."""
        given, writes = self._runs[bisect_right(self._ends, index)]
        if not writes:
            return Tick(given)
        with reading(self._path, "recording"):
            if self._reader is None or self._reader[0] is not world.level:
                self._reader = world.level, Reader(world, self._shared)
            return Tick(given, tuple(filter(None, (_write(self._reader[1], *each) for each in writes))))

    def play(self, world: World, start: int = 0, stop: int | None = None) -> None:
        """Run these steps of it. From the start, that seeds `random` and `numpy.random` as the run did."""
        if start == 0:
            set_generators(self.seed)
        world.replaying = True
        try:
            for index in range(start, len(self) if stop is None else min(stop, len(self))):
                self.tick(index, world).play(world)
        finally:
            world.replaying = False


def replay(world: World, recording: PathLike) -> None:
    """Run a recording from `tain play --record` on a level that has just been loaded.

    Whatever the recorded run raised is raised again. No game is saved meanwhile.
    """
    if world.steps:
        raise SaveError(f"a recording starts where its level does, but this world has run {world.steps} steps")
    before = generators()
    try:
        Recording(recording).play(world)
    finally:
        set_generators(before)


def _reading(run: dict[str, Any]) -> Reading:
    def keys(name: str) -> frozenset[str]:
        return frozenset(checked_key(typed(key, str)) for key in typed(run.get(name, []), list))

    def pair(name: str, convert: Any) -> Any:
        first, second = run.get(name, getattr(_IDLE, name))
        return convert(first), convert(second)

    pressures = tuple((checked_key(typed(key, str)), to_number(amount)) for key, amount in run.get("pressures", ()))
    return Reading(
        held=keys("held"),
        pressed=keys("pressed"),
        released=keys("released"),
        pressures=pressures,
        mouse=pair("mouse", to_number),
        mouse_delta=pair("mouse_delta", to_number),
        wheel=to_number(run.get("wheel", 0)),
        window_size=pair("window_size", lambda side: to_integer(side, low=0)),
        viewpoint=to_numbers(run["viewpoint"], *"xyzxyz") if "viewpoint" in run else (),
    )


def _write(reader: Reader, entity: int, name: str, fields: Any) -> Write | None:
    kind = reader.names.find(typed(name, str))
    if kind is None or kind is Parent or not issubclass(kind, Component):
        return None
    state = {field: value for field, value in reader.fields(fields).items() if field in kind._fields}
    values = {field: kind._fields[field].accept(kind, value) for field, value in state.items()}
    return Write(Entity(typed(entity, int)), kind, values)
