"""Telling a game's own code from that of Python, the engine and other libraries."""

import os
import site
import sys
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

BUNDLE: Path | None = Path(vars(sys)["_MEIPASS"]) if "_MEIPASS" in vars(sys) else None
"""In a built game, the folder that holds Python, the engine and the libraries."""


def package_folders() -> list[str]:
    """Where packages are installed. An environment that is layered on another has that one's folders too."""
    if BUNDLE:
        return [str(BUNDLE)]
    layered = [folder for folder in sys.path if os.path.basename(folder) in ("site-packages", "dist-packages")]
    return [*site.getsitepackages(), site.getusersitepackages(), *layered]


@cache
def is_library(name: str) -> bool:
    """Whether a top-level module's name is Python's, the engine's or an installed package's."""
    return name in {*sys.stdlib_module_names, "tain"} or PathFinder.find_spec(name, package_folders()) is not None


def is_own(code: object) -> bool:
    """Whether a class or function is a game's."""
    module = getattr(code, "__module__", None) or "builtins"
    return module.startswith("tain.levels.") or not is_library(module.partition(".")[0])
