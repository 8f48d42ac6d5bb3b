"""Keeps the player's settings in a file. Nothing that is wrong with the file stops the game."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

from tain.assets.output import replacing
from tain.components.actions import Bindings, to_bindings
from tain.components.settings import Options, to_options
from tain.core.folders import save_folder
from tain.core.limits import SETTINGS_BYTES

_played = ContextVar("a player is at the window", default=False)
_log = logging.getLogger("tain")


class Choices(NamedTuple):
    """What the player has changed."""

    options: Options = ()
    bindings: Bindings = ()


@contextmanager
def with_a_player() -> Iterator[None]:
    """Let worlds use this user's own settings. Elsewhere they use a file only under `$TAIN_SAVE_FOLDER`."""
    token = _played.set(True)
    try:
        yield
    finally:
        _played.reset(token)


class SettingsStore:
    """One world's. It remembers what it is given, so settings outlast a level even where no file takes them."""

    def __init__(self) -> None:
        self._known: dict[str, Choices] = {}
        self._damaged: set[Path] = set()

    def read(self, game_name: str) -> Choices:
        """A game's settings, less any that make no sense."""
        if game_name not in self._known:
            path = _file(game_name)
            self._known[game_name] = self._load(path) if path else Choices()
        return self._known[game_name]

    def write(self, game_name: str, choices: Choices) -> bool:
        """Keep them, if they are new. False if the file has refused them."""
        if choices == self.read(game_name):
            return True
        self._known[game_name], path = choices, _file(game_name)
        if path is None:
            return True
        text = json.dumps({**dict(choices.options), "keys": dict(choices.bindings)}, indent=2)
        try:
            if path in self._damaged:
                self._damaged.remove(path)
                with suppress(OSError):
                    path.replace(path.with_suffix(".damaged.json"))
            with replacing(path) as draft:
                draft.write_text(text + "\n", encoding="utf-8")
        except OSError as error:
            _log.warning("Could not keep the settings in %s: %s", path, error)
            return False
        return True

    def _load(self, path: Path) -> Choices:
        try:
            SETTINGS_BYTES.check(path.stat().st_size)
            document = json.loads(path.read_bytes())
            if not isinstance(document, dict) or not isinstance(keys := document.pop("keys", {}), dict):
                raise ValueError("expected an object, with another as its keys")
        except FileNotFoundError:
            return Choices()
        except (OSError, ValueError, RecursionError) as error:
            _log.warning("Could not read the settings in %s, so the defaults hold: %s", path, error)
            self._damaged.add(path)
            return Choices()
        return Choices(tuple(_sound(path, document, to_options)), tuple(_sound(path, keys, to_bindings)))


def _sound(path: Path, entries: dict[str, Any], convert: Callable[[Any], Any]) -> Iterator[Any]:
    for name, value in entries.items():
        try:
            yield from convert({name: value})
        except (TypeError, ValueError, LookupError, OverflowError) as error:
            _log.warning("%s: passing over the setting %.40r: %.200s", path, name, error)


def _file(game_name: str) -> Path | None:
    return save_folder(game_name) / "settings.json" if _played.get() or os.environ.get("TAIN_SAVE_FOLDER") else None
