"""Telling a game's own code from that of Python, the engine and other libraries."""

import site
import sys
from functools import cache
from importlib.machinery import PathFinder


@cache
def is_library(name: str) -> bool:
    """Whether a top-level module's name is Python's, the engine's or an installed package's."""
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    return name in {*sys.stdlib_module_names, "tain"} or PathFinder.find_spec(name, folders) is not None


def is_own(code: object) -> bool:
    """Whether a class or function is a game's."""
    module = getattr(code, "__module__", None) or "builtins"
    return module.startswith("tain.levels.") or not is_library(module.partition(".")[0])
