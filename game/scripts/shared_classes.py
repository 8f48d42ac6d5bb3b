"""Has each load of a file, and a test's own import of it, use the same classes."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from tain.scripts.source import CLASS_HOOK, ClassKey

_last_run: dict[Path, tuple[bytes | None, Mapping[ClassKey, type]]] = {}


def shared_classes(path: Path, module_name: str, text: bytes) -> Mapping[ClassKey, type]:
    """The classes that a file has defined already, unless its text has changed since."""
    real = path.resolve()
    ran, classes = _last_run.get(real, (None, {}))
    if ran is not None and ran != text:
        return {}
    for name, module in list(sys.modules.items()):
        is_namesake = name.rpartition(".")[2] == module_name.rpartition(".")[2] and name != "__main__"
        if is_namesake and _imported_from(module) == real:
            return _classes_in(module, name)
    return classes


def share_classes(path: Path, text: bytes, classes: Mapping[ClassKey, type]) -> None:
    """Note what a run of a file has defined, outside its functions."""
    shared = {key: kind for key, kind in classes.items() if "<locals>" not in key[0]}
    _last_run[path.resolve()] = text, WeakValueDictionary(shared)


def share_imported(name: str) -> None:
    """Note the classes of a module that Python itself imported, before another game's file takes its name."""
    module = sys.modules.get(name)
    if file := _imported_from(module):
        _last_run.setdefault(file, (None, WeakValueDictionary(_classes_in(module, name))))


def _imported_from(module: object) -> Path | None:
    """A module's file, if Python imported it and no level ran it."""
    names = getattr(module, "__dict__", {})
    is_imported = names.get("__file__") and CLASS_HOOK not in names.get("__builtins__", ())
    return Path(names["__file__"]).resolve() if is_imported else None


def _classes_in(owner: Any, module_name: str, prefix: str = "") -> dict[ClassKey, type]:
    found = {}
    for name, value in vars(owner).items():
        if isinstance(value, type) and (value.__module__, value.__qualname__) == (module_name, prefix + name):
            found[prefix + name, 0] = value
            found |= _classes_in(value, module_name, f"{prefix}{name}.")
    return found
