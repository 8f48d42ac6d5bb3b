"""A run's input in a file, and playing it back."""

from __future__ import annotations

import dataclasses
from base64 import b64decode, b64encode
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate, groupby, starmap
from pathlib import Path
from typing import Any

from tain.assets.output import write_whole
from tain.components.transform import Parent
from tain.core import limits
from tain.core.arguments import to_numbers
from tain.core.entity import Entity
from tain.core.fields import Number, to_integer, to_number
from tain.core.folders import PathLike
from tain.core.input import STROKE_KEYS, Reading, Stroke, checked_key
from tain.core.process import generators, set_generators
from tain.core.schema import Component, schema_of
from tain.core.world import World
from tain.playing.adjustments import Adjustment
from tain.playing.ticks import Between, ChoiceLog, FrameRun, Tick, Write, journal_of
from tain.saving.document import SaveError, pack, read_file, reading, typed, unpack
from tain.saving.journal import Answer
from tain.saving.progress import progress_log
from tain.saving.reader import LOST, Reader
from tain.saving.version_1 import migrate_recording
from tain.saving.writer import Writer
from tain.scripts.names import Names
from tain.scripts.running_level import RunningLevel, level_of, names_of

VERSION = 2
_IDLE = Reading()


class Recorder:
    """Collects the ticks of a run from the start of a level. `seed` is what `random` and `numpy.random` began with."""

    def __init__(self, world: World, seed: int) -> None:
        self._world, self._seed = world, seed
        self._level = world.level.path.name if world.level else None
        self._ticks: list[Tick] = []
        self._settings: dict[int, tuple[Write, ...]] = {}  # for the steps before which they were read from disk
        self._choices = ChoiceLog(world)
        self._note_settings(0)

    def put(self, index: int, tick: Tick) -> None:
        """Note a step. After a rewind, it takes the place of all from there on."""
        if index < len(self._ticks):  # a rewind stops short of undoing a load, so that still stands
            tick = tick._replace(before=self._ticks[index].before + tick.before)
        del self._ticks[index:]
        if index in self._settings:
            tick = tick._replace(writes=self._settings[index] + tick.writes)
        self._note_settings(index + 1)
        self._ticks.append(self._ticks[-1] if self._ticks and tick.repeats(self._ticks[-1]) else tick)

    def _note_settings(self, index: int) -> None:
        self._settings.pop(index, None)  # of a future that a rewind has undone
        if writes := self._choices.take():
            self._settings[index] = writes

    def amend(self, index: int, frames: tuple[Between, ...]) -> None:
        """Change what led up to a step that has been noted, and keep those after it."""
        if index < len(self._ticks):
            self._ticks[index] = self._ticks[index]._replace(frames=frames)

    def write(self, path: Path) -> None:
        """Write what there is so far."""
        writing = _Writing(self._world)
        runs = [writing.run(next(same), 1 + sum(1 for _ in same)) for _, same in groupby(self._ticks, id)]
        loads = [b64encode(each).decode() for each in writing.loads]
        body: dict[str, Any] = {"level": self._level, "seed": self._seed, "runs": runs, "loads": loads}
        body["progress"] = progress_log(self._world).first
        write_whole(path, pack(body | writing.writer.tables, path, "recording", VERSION))


class _Writing:
    def __init__(self, world: World) -> None:
        self._names = names_of(world)
        self.writer = Writer(world, self._names)
        self.loads: dict[bytes, int] = {}

    def run(self, tick: Tick, steps: int) -> dict[str, Any]:
        """So many steps with one tick."""
        run = {
            "steps": steps,
            "writes": list(self._writes(tick)),
            "frames": list(map(self._between, tick.frames)),
            "before": list(map(self._answer, tick.before)),
            "after": list(map(self._answer, tick.after)),
            "pace": tick.pace,
        }
        return {key: value for key, value in run.items() if value} | _written(tick.reading)

    def _between(self, each: Between) -> dict[str, Any]:
        if isinstance(each, FrameRun):
            return _written(each.reading) | {"seconds": each.seconds}
        with self.writer.writing("a change that was made in the inspector"):
            path, value = self.writer.value(each.path), self.writer.value(each.value)
        return {"set": [int(each.entity), self._names.name(each.kind), path, value]}

    def _writes(self, tick: Tick) -> Iterator[list[Any]]:
        for entity, kind, values in tick.writes:
            with suppress(SaveError):  # the frame that made it is run again anyway
                with self.writer.writing("a write"):
                    fields = self.writer.fields(kind, values)
                yield [int(entity), self._names.name(kind), fields]

    def _answer(self, answer: Answer) -> list[Any]:
        is_load, path, content = answer
        if isinstance(content, str):
            return [is_load, path.name, content]
        return [is_load, path.name, self.loads.setdefault(content, len(self.loads))]


class Recording:
    """A recording's file, read and checked. Its length is its number of steps. Raises `SaveError`."""

    def __init__(self, path: PathLike) -> None:
        self._path = Path(path).absolute()
        document = unpack(read_file(self._path, "recording"), self._path, "recording", VERSION)
        with reading(self._path, "recording"):
            self._document = document = migrate_recording(document) if document["version"] == 1 else document
            self.seed: int = to_integer(typed(document["seed"], int), low=0) % (1 << 32)
            runs = typed(document["runs"], list)
            self._ends = list(accumulate(to_integer(typed(run["steps"], int), low=1) for run in runs))
            limits.RECORDED_STEPS.check(len(self))
            self._loads = [b64decode(each, validate=True) for each in document["loads"] or ()]
            progress = typed(document.get("progress", {}), dict)
            self._progress = {name: typed(values, dict) for name, values in progress.items()}
            self._runs = [(self._tick(run), typed(run.get("writes", []), list), _adjustments(run)) for run in runs]
        self._reader: tuple[object, Names, Reader] | None = None

    def __len__(self) -> int:
        return self._ends[-1] if self._ends else 0

    @property
    def begins_with_a_load(self) -> bool:
        """Whether the run began with a saved game."""
        return bool(self._runs) and any(isinstance(each.content, bytes) for each in self._runs[0][0].before)

    def give_progress(self, world: World, restart: Callable[[], object]) -> None:
        """If the run read the player's progress, set the level up again with that in place of this machine's."""
        if self._progress:
            progress_log(world).replay(self._progress, restart)

    def tick(self, index: int, world: World) -> Tick:
        """One step's tick, for the world that is about to run it."""
        if index == 0:
            journal_of(world).unrecorded = {} if self._document["loads"] is None else None
        tick, writes, adjustments = self._runs[bisect_right(self._ends, index)]
        if not (writes or adjustments):
            return tick
        with reading(self._path, "recording"):
            if self._reader is None or self._reader[0] is not world.level:
                self._reader = world.level, names_of(world), Reader(world, names_of(world), self._document)
            _, names, reader = self._reader
            frames: list[Between | None] = list(tick.frames)
            for place, written in adjustments.items():
                frames.insert(place, _adjustment(names, reader, *written))
            found = (_write(names, reader, *each) for each in writes)
            return tick._replace(writes=tuple(filter(None, found)), frames=tuple(filter(None, frames)))

    def play(self, world: World, start: int = 0, stop: int | None = None) -> None:
        """Run these steps of it. From the start, that seeds `random` and `numpy.random` as the run did."""
        if start == 0:
            if level := level_of(world):
                self.give_progress(world, lambda: RunningLevel(world, level.first_path, level).enter())
            set_generators(self.seed)
        world.replaying = True
        try:
            for index in range(start, len(self) if stop is None else min(stop, len(self))):
                self.tick(index, world).replay(world)
        finally:
            world.replaying = False

    def _tick(self, run: dict[str, Any]) -> Tick:
        before, after = (tuple(starmap(self._answer, run.get(key, ()))) for key in ("before", "after"))
        pace = (typed(run["pace"][0], bool), Number(low=0, high=100).convert(run["pace"][1])) if "pace" in run else None
        drawn = (each for each in run.get("frames", ()) if "set" not in each)
        frames = tuple(FrameRun(to_number(each["seconds"]), _reading(each)) for each in drawn)
        return Tick(_reading(run), (), frames, before, after, pace)

    def _answer(self, is_load: bool, name: str, content: str | int) -> Answer:
        path = self._path.with_name(name)
        return Answer(bool(is_load), path, content if isinstance(content, str) else self._loads[content])


def replay(world: World, recording: PathLike) -> None:
    """Run a recording from `tain play --record` on a level that has just been loaded.

    Whatever the recorded run raised is raised again. No game is saved meanwhile.
    """
    script = Recording(recording)
    if world.steps and not script.begins_with_a_load:
        raise SaveError(f"a recording starts where its level does, but this world has run {world.steps} steps")
    before = generators()
    try:
        script.play(world)
    finally:
        set_generators(before)


def _written(given: Reading) -> dict[str, Any]:
    values = ((field.name, getattr(given, field.name), field.default) for field in dataclasses.fields(Reading))
    return {
        name: sorted(value) if isinstance(value, frozenset) else value for name, value, idle in values if value != idle
    }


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
        strokes=tuple(starmap(_stroke, run.get("strokes", ()))),
    )


def _stroke(key: str, text: str, shift: bool, ctrl: bool) -> Stroke:
    if key not in STROKE_KEYS:
        raise ValueError(f"no editing key {key!r}")
    limits.TEXT_LENGTH.check(len(typed(text, str)))
    return Stroke(key, text, typed(shift, bool), typed(ctrl, bool))


def _adjustments(run: dict[str, Any]) -> dict[int, list[Any]]:
    """As they are written, by their places among the frames."""
    return {place: typed(each["set"], list) for place, each in enumerate(run.get("frames", ())) if "set" in each}


def _adjustment(names: Names, reader: Reader, entity: int, name: str, path: Any, written: Any) -> Adjustment | None:
    kind, steps, value = names.find(typed(name, str)), reader(typed(path, list)), reader(written)
    reader.finish()
    if not isinstance(kind, type) or not steps or value is LOST:
        return None
    return Adjustment(Entity(typed(entity, int)), kind, steps, value)


def _write(names: Names, reader: Reader, entity: int, name: str, fields: Any) -> Write | None:
    kind = names.find(typed(name, str))
    if not isinstance(kind, type) or kind is Parent or not issubclass(kind, Component):
        return None
    schema = schema_of(kind)
    state = {field: reader(value) for field, value in typed(fields, dict).items() if field in schema}
    reader.finish()
    values = {field: schema[field].accept(kind, value) for field, value in state.items() if value is not LOST}
    return Write(Entity(typed(entity, int)), kind, values)
