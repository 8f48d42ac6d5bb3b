"""The names that classes and functions go by in a file. They are looked up among what exists: nothing is imported."""

from __future__ import annotations

import sys
from collections import Counter, OrderedDict
from dataclasses import dataclass
from importlib.util import find_spec
from types import FunctionType
from typing import Any, ClassVar
from weakref import WeakValueDictionary

import numpy as np

from tain.core.libraries import is_own
from tain.core.state.classes import former_names
from tain.core.state.forms import LIBRARY_FORMS, form_of
from tain.scripts.modules import LevelProgram, dormant_classes

_ENGINE_PACKAGES = ("tain.components.", "tain.systems.", "tain.core.", "tain.assets.")
_GAMES_MODULES = (
    "tain.components.",
    "tain.assets.patterns",
    *(f"tain.core.{name}" for name in ("easing", "input", "lookup", "store", "vector", "world")),
)
_LIBRARY = {kind.__name__: kind for kind in (*LIBRARY_FORMS, Counter, OrderedDict)}
_written: WeakValueDictionary[str, Any] = WeakValueDictionary()  # finds classes that were defined inside functions


@dataclass(eq=False)
class Dormant:
    """Stands for an instance whose class is not loaded. It is saved as that, and becomes that once the class is."""

    saved_as: ClassVar[str]


class Names:
    """Containers are `list` and so on, the engine's classes `tain:Name`, and all others `module:Name`."""

    def __init__(self, program: LevelProgram | None) -> None:
        self._program = program
        self._found: dict[str, Any] = program.definitions(with_earlier=True) if program else {}
        self._own = self._found.copy()
        self._names = {code: name for name, code in self._own.items()}

    def name(self, code: Any) -> str:
        """What a class or a function is written as."""
        if code not in self._names:
            name = _plain_name(code)
            if name.startswith("tain:") and _look_up(name) not in (code, None):  # the engine has two of that name
                name = _full_name(code)
            self._names[code] = name
            _written[name] = code
        return self._names[code]

    def is_found_again(self, function: Any) -> bool:
        """Whether a function or class will be there for a game that has just started."""
        if self._program is not None and self._own.get(self.name(function)) is function:
            return self._program.is_there_at_start(self.name(function).partition(":")[0])
        return _look_up(self.name(function)) is function and (is_own(function) or _is_for_games(function))

    def find_code(self, name: str) -> Any:
        """A class or function to be held as a value, and so perhaps called. It is never a library's."""
        found = self.find(name)
        return found if found and (name in _LIBRARY or is_own(found) or _is_for_games(found)) else None

    def find(self, name: str) -> Any:
        """The class or function that has this name, or had it; None if the game has none."""
        if name not in self._found:
            self._found[name] = self._search(name)
        return self._found[name]

    def find_class(self, name: str) -> Any:
        """The class for instances that were written under this name: a dormant one if it may yet be loaded, or None."""
        kind, module = self.find(name), name.partition(":")[0]
        if kind is None and ":" in name and self._may_be_imported(module):
            kind = dormant_classes.get(name) or type(name.rpartition(":")[2], (Dormant,), {"saved_as": name})
            self._found[name] = dormant_classes[name] = kind
        return kind if isinstance(kind, type) and form_of(kind) else None

    def _search(self, name: str) -> Any:
        module, _, qualified = name.rpartition(":")
        if not module:
            return _LIBRARY.get(name) or (getattr(np.random, name) if name in ("Generator", "RandomState") else None)
        neighbours = [each for each in vars(sys.modules.get(module, np.ndarray)).values() if isinstance(each, type)]
        for kind in [*self._own.values(), *neighbours]:
            if isinstance(kind, type) and {qualified, name, f"{module}.{qualified}"} & set(former_names(kind).names):
                return kind
        moved = {code for known, code in self._own.items() if known.endswith(f":{qualified}")}
        if len(moved) == 1 and not self._may_be_imported(module):
            return moved.pop()
        in_level = self._program is not None and self._program.has_file(module)
        found = None if in_level else _look_up(name) or _written.get(name)
        return found if not isinstance(found, FunctionType) or self.is_found_again(found) else None

    def _may_be_imported(self, module: str) -> bool:
        if self._program is not None and self._program.has_file(module):
            return not any(name.startswith(f"{module}:") for name in self._own) and module not in self._program.modules
        top = module.partition(".")[0]
        return top.isidentifier() and top != "tain" and module not in sys.modules and find_spec(top) is not None


def _is_for_games(code: Any) -> bool:
    """Whether a file may name this of the engine's. Its other code can write files, and a save must not call that."""
    if not code.__module__.startswith(_ENGINE_PACKAGES):
        return False
    if code.__module__.startswith(_GAMES_MODULES) or any(code is each for each in vars(sys.modules["tain"]).values()):
        return True
    return bool(form_of(code)) if isinstance(code, type) else code.__code__.co_varnames[:1] == ("world",)


def _look_up(name: str) -> Any:
    """Where the engine has several of one name, it means the one that is data, and above all a component's."""
    module, _, qualified = name.partition(":")
    homes = [key for key in list(sys.modules) if key.startswith(_ENGINE_PACKAGES)] if module == "tain" else [module]
    candidates = []
    for home in homes:
        found: Any = sys.modules.get(home)
        for part in qualified.split("."):
            found = getattr(found, "__dict__", {}).get(part)
        if isinstance(found, type | FunctionType) and name in (_plain_name(found), _full_name(found)):
            candidates.append(found)
    return min(candidates, key=_precedence, default=None)


def _precedence(code: Any) -> tuple[bool, bool, str]:
    is_data = isinstance(code, type) and form_of(code) is not None
    return not is_data, not code.__module__.startswith("tain.components."), code.__module__


def _full_name(code: Any) -> str:
    return f"{code.__module__}:{code.__qualname__}"


def _plain_name(code: Any) -> str:
    if isinstance(code, type) and issubclass(code, Dormant):
        return code.saved_as
    if code in _LIBRARY.values() or code.__module__.startswith("numpy.random"):
        return str(code.__name__)
    if isinstance(code, type) and issubclass(code, np.generic):
        return "generic"
    return f"tain:{code.__qualname__}" if code.__module__.startswith(_ENGINE_PACKAGES) else _full_name(code)
