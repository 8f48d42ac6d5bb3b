"""A few values that outlast a run, such as the last checkpoint or the best score."""

from __future__ import annotations

import json
import logging
import math
from pathlib import Path
from typing import Any, TypeVar

from tain.components.saving import SaveFailed
from tain.core.folders import save_folder
from tain.core.limits import SETTINGS_BYTES
from tain.core.world import World
from tain.saving.document import write_file

Value = TypeVar("Value", bool, int, float, str)


def read_progress(game_name: str, name: str, default: Value) -> Value:
    """What `write_progress` last kept under a name. It is `default` if that is missing, damaged or of another type."""
    value = _read(_file(game_name)).get(name)
    if type(default) is float and type(value) is int and abs(value) < 1e300:
        value = float(value)
    return value if type(value) is type(default) else default


def write_progress(world: World, game_name: str, **values: bool | int | float | str) -> None:
    """Keep some values in `progress.json` in the game's `save_folder`, beside those that are there.

    If the file cannot be written, it emits `SaveFailed`, which the window shows. A replay writes nothing.
    """
    for name, value in values.items():
        if type(value) not in (bool, int, float, str) or (type(value) is float and not math.isfinite(value)):
            raise TypeError(f"progress is a flag, a finite number or a string, and {name} is {value!r}; see save_game")
    file = _file(game_name)
    data = json.dumps(_read(file) | values).encode()
    SETTINGS_BYTES.check(len(data), str(file))
    try:
        if not world.replaying:
            write_file(file, data)
    except OSError as error:
        logging.getLogger("tain").warning("Could not keep the progress: %s", error)
        world.emit(SaveFailed(file, str(error)))


def _file(game_name: str) -> Path:
    return save_folder(game_name) / "progress.json"


def _read(file: Path) -> dict[str, Any]:
    try:
        SETTINGS_BYTES.check(file.stat().st_size)
        values = json.loads(file.read_bytes(), parse_constant=lambda _: None)
    except (OSError, ValueError, RecursionError):
        return {}
    return values if isinstance(values, dict) else {}
