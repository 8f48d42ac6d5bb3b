"""A few values that outlast a run, such as the last checkpoint or the best score."""

from __future__ import annotations

import json
import logging
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from tain.assets.output import write_whole
from tain.components.saving import SaveFailed
from tain.core.folders import save_folder
from tain.core.limits import SETTINGS_BYTES
from tain.core.world import World, active_world

Value = TypeVar("Value", bool, int, float, str)
Values = dict[str, Any]


class ProgressLog:
    """A world's service while it is played or replayed, since a recording must hold the progress that it began with."""

    def __init__(self) -> None:
        self.first: dict[str, Values] = {}
        """By the game's name, what the run found when it first looked."""
        self._stand_ins: dict[str, Values] | None = None  # for the files, in the replay of a recording
        self._is_starting = False

    def catch_up(self) -> None:
        """Take the progress as it is now for that of a new recording."""
        self.first = {name: _read(_file(name)) for name in self.first}

    def replay(self, recorded: dict[str, Values], restart: Callable[[], object]) -> None:
        """Start the level again with a recording's progress, which replayed steps then read and write."""
        self.first, self._stand_ins, self._is_starting = {}, dict(recorded), True
        try:
            restart()
        finally:
            self._is_starting = False

    def stand_ins(self, world: World) -> dict[str, Values] | None:
        """What takes the place of the files just now, if anything does."""
        return self._stand_ins if world.replaying or self._is_starting else None


def read_progress(game_name: str, name: str, default: Value) -> Value:
    """What `write_progress` last kept under a name. It is `default` if that is missing, damaged or of another type."""
    if not isinstance(name, str):
        raise TypeError(f"progress is kept under a name, not under {name!r}")
    kind = type(_plain(default))
    if kind not in (bool, int, float, str):
        raise TypeError(f"the default of {name!r} gives its type, so it is a flag, number or string, not {default!r}")
    value = _values(active_world(), game_name).get(name, _plain(default))
    if type(value) is kind or (kind is float and type(value) is int and abs(value) < 1e300):
        return cast(Value, kind(value))
    message = "The progress %r is passed over: it is of type %s, and its default %s"
    logging.getLogger("tain").warning(message, name, type(value).__name__, kind.__name__)
    return default


def write_progress(world: World, game_name: str, **values: bool | int | float | str) -> None:
    """Keep some values in `progress.json` in the game's `save_folder`, beside those that are there.

    If the file cannot be written, it emits `SaveFailed`, which the window shows. A replay writes nothing.
    """
    values = {name: _plain(value) for name, value in values.items()}
    for name, value in values.items():
        if not _is_plain(value):
            raise TypeError(f"progress is a flag, a finite number or a string, and {name} is {value!r}; see save_game")
    file, kept, log = _file(game_name), _values(world, game_name) | values, world.service(ProgressLog)
    data = json.dumps(kept).encode()
    SETTINGS_BYTES.check(len(data), str(file))
    try:
        if log and (stand_ins := log.stand_ins(world)) is not None:
            stand_ins[game_name] = kept
        elif not world.replaying:
            write_whole(file, data)
    except OSError as error:
        logging.getLogger("tain").warning("Could not keep the progress: %s", error)
        world.emit(SaveFailed(file, str(error)))


def _values(world: World | None, game_name: str) -> Values:
    if world is None or (log := world.service(ProgressLog)) is None:
        return _read(_file(game_name))
    stand_ins = log.stand_ins(world)
    values = _read(_file(game_name)) if stand_ins is None else stand_ins.get(game_name, {})
    log.first.setdefault(game_name, values)
    return values


def progress_log(world: World) -> ProgressLog:
    """A world's, which is begun if it has none."""
    if (log := world.service(ProgressLog)) is None:
        world.provide(ProgressLog, log := ProgressLog())
    return log


def _file(game_name: str) -> Path:
    return save_folder(game_name) / "progress.json"


def _read(file: Path) -> Values:
    try:
        SETTINGS_BYTES.check(file.stat().st_size)
        values = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return {name: value for name, value in values.items() if _is_plain(value)} if isinstance(values, dict) else {}


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _is_plain(value: object) -> bool:
    return type(value) in (bool, int, str) or (type(value) is float and math.isfinite(value))
