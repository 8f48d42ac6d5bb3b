"""Finding a level's file."""

from __future__ import annotations

import ast
import os
from pathlib import Path

from tain.core.errors import NotFoundError, suggestion
from tain.core.folders import PathLike, locate
from tain.scripts.modules import SHIPPED


def shipped_levels() -> dict[str, Path]:
    """The file of each level that comes with the engine, by name."""
    files = (each / f"{each.name}.py" if each.is_dir() else each for each in sorted(SHIPPED.iterdir()))
    return {file.stem: file for file in files if file.suffix == ".py" and file.name[0] != "_" and file.is_file()}


def find_level(level: PathLike) -> Path:
    """The absolute path of a level, given as a path or a shipped name. Raises `NotFoundError` with the nearest."""
    path, shipped = Path(os.path.abspath(locate(level))), shipped_levels()
    if path.is_file():
        if path.suffix.lower() != ".py":
            _check_model(path)
        return path
    if os.fspath(level) in shipped:
        return shipped[os.fspath(level)]
    for file in (Path(f"{path}.py"), path / f"{path.name}.py", path / "main.py"):
        if file.is_file():
            return file
    neighbours = [str(Path(level).parent / each.name) for each in path.parent.glob("*.py")]
    hint = suggestion(os.fspath(level), [*shipped, *neighbours]) or f" The shipped ones are: {', '.join(shipped)}."
    raise NotFoundError(f"no level {os.fspath(level)!r}: it is neither a file nor a shipped level's name.{hint}")


def describe(level: Path) -> str:
    """A level's docstring; empty if it has none or cannot be parsed just now."""
    try:
        return (ast.get_docstring(ast.parse(level.read_bytes())) or "") if level.suffix.lower() == ".py" else ""
    except (OSError, SyntaxError, ValueError):
        return ""


def _check_model(path: Path) -> None:
    from tain.assets.models import MODEL_SUFFIXES

    if path.suffix.lower() not in MODEL_SUFFIXES:
        raise NotFoundError(f"{path} is neither a level (.py) nor a model ({', '.join(MODEL_SUFFIXES)})")
