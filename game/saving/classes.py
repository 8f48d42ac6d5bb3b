"""The names that classes go by in a file. They are looked up among classes that exist: nothing is imported."""

from __future__ import annotations

import sys
from enum import Enum
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from tain.core.schema import Component
from tain.core.world import World
from tain.scripts.faults import is_users
from tain.scripts.running_level import RunningLevel

_ENGINE_PACKAGES = ("tain.components.", "tain.systems.", "tain.core.", "tain.assets.")
_written: WeakValueDictionary[str, type] = WeakValueDictionary()  # finds classes that were defined inside functions


def can_hold(kind: type) -> bool:
    """Whether a class's instances are data: a schema component, a dataclass, an enum or a named tuple."""
    named_tuple = issubclass(kind, tuple) and hasattr(kind, "_fields")
    return named_tuple or issubclass(kind, Component | Enum) or hasattr(kind, "__dataclass_fields__")


class ClassNames:
    """Built-in classes are `tain:Name`, a level's `file:Name`, and any others `module:Name`."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._classes = world.level.program.classes(with_earlier=True) if isinstance(world.level, RunningLevel) else {}
        self._names = {kind: name for name, kind in self._classes.items()}

    def name(self, kind: type) -> str:
        """What a class is written as."""
        if kind not in self._names:
            name = self._names[kind] = _plain_name(kind)
            _written[name] = kind
        return self._names[kind]

    def find(self, name: str) -> Any:
        """The class with this name, or None if the game has none that is data."""
        if name not in self._classes:
            self._classes[name] = self._search(name)
        kind = self._classes[name]
        return kind if isinstance(kind, type) and can_hold(kind) else None

    def _search(self, name: str) -> Any:
        module_name, _, qualified = name.partition(":")
        if module_name == "tain":
            modules = [module for key, module in list(sys.modules.items()) if key.startswith(_ENGINE_PACKAGES)]
        else:
            moved = [kind for known, kind in self._classes.items() if kind and known.endswith(f":{qualified}")]
            in_world = [kind for kind in self._world.registry.member_stamps if _plain_name(kind) == name]
            if len(set(moved)) == 1 or in_world or name in _written:
                return (in_world or moved or [_written[name]])[-1]
            modules = [each for each in [sys.modules.get(module_name)] if each and _is_games_own(each)]
        for module in modules:
            found: Any = module
            for part in qualified.split("."):
                found = getattr(found, "__dict__", {}).get(part)
            if isinstance(found, type) and _plain_name(found) == name:
                return found
        return None


def _plain_name(kind: type) -> str:
    return f"{'tain' if kind.__module__.startswith(_ENGINE_PACKAGES) else kind.__module__}:{kind.__qualname__}"


def _is_games_own(module: Any) -> bool:
    file = vars(module).get("__file__")
    return module.__name__ == "__main__" or (file is not None and is_users(Path(file)))
