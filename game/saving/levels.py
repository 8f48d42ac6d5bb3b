"""Naming a level in a save, and finding it again in a game that may have been moved or patched."""

from __future__ import annotations

import ast
import os
import tempfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from tain.assets.models import MODEL_SUFFIXES
from tain.core.errors import NotFoundError
from tain.core.folders import relative_to
from tain.saving.document import SaveError, typed
from tain.scripts.finding import find_level, shipped_levels
from tain.scripts.running_level import RunningLevel
from tain.scripts.source import SourceFile, prepare

_REACH = 3  # folders above those that a game has been seen to use, which may be the game's too
_MOST_SEARCHED = 500  # scripts that are looked through for a level that has been moved or renamed


def level_name(level: RunningLevel) -> dict[str, Any]:
    """The end of its path, and how much of that lies inside the game as far as is known."""
    path = _located(level.path)
    for name, file in shipped_levels().items():
        if file == path:
            return {"shipped": name}
    root = _root(level)
    outer = [*_above(root)] or [root]
    return {"path": path.relative_to(outer[-1].parent).parts, "depth": len(path.relative_to(root).parts)}


def find_saved_level(level: RunningLevel | None, named: Any, names: Collection[str], statements: set[str]) -> Path:
    """The level that a save is of, which declared these names and statements. Only the game's own can be named."""
    if "shipped" in named:
        return shipped_levels()[named["shipped"]]
    parts, depth = [typed(part, str) for part in typed(named["path"], list)], max(typed(named["depth"], int), 1)
    if level is not None and all(Path(part).name == part and part != ".." for part in parts[-depth:]):
        parts = [part for part in parts if part and Path(part).name == part and part != ".."]
        root, running = _root(level), _located(level.path)
        folders = dict.fromkeys([*running.parents[: len(running.relative_to(root).parts)], *_above(root)])
        tails = (parts[-count:] for count in range(len(parts), 0, -1))
        found = [(folder.joinpath(*tail), len(tail)) for tail in tails for folder in folders]
        found = [(path, count) for path, count in found if path == running or _source(path)]
        # A copy of the game that lies beside this one is not this game; a level in a neighbouring folder is.
        near = next((path for path, count in found if count >= depth and path.is_relative_to(root)), None)
        far = next((path for path, count in found if count >= min(depth, 2)), near)
        if near and (near != running or far is None or _is_same_level(level, far, names)):
            return near
        if chosen := far or _most_alike(root, statements):
            return chosen
    raise SaveError(
        f"it is of the level {'/'.join(parts[-depth:])!r}, which this game does not have; load that level first"
    )


def check_destination(level: RunningLevel | None, destination: str) -> None:
    """Raise unless the level that a saved `ChangeLevel` leads to is a shipped one or the game's own."""
    folder = level.path.parent if level else Path.cwd()
    path = Path(os.path.normpath(folder.resolve() / os.path.expanduser(destination)))
    root = _root(level) if level else folder.resolve()
    if not any(map(path.is_relative_to, [root, *_above(root)])):
        raise SaveError(f"it would change to the level {destination!r}, which is outside this game")
    with suppress(NotFoundError), relative_to(folder):  # a level that is gone is an error when it is asked for
        if _source(find_level(destination)) is None:
            raise SaveError(f"it would change to {destination!r}, which is not a level")


def _is_same_level(level: RunningLevel, other: Path, names: Collection[str]) -> bool:
    declared = {name for name, _ in level.edition.declaration.sites.values()}
    mentioned = any(f"{other.parent.name}/".encode() in source.text for source in level.program.sources.values())
    return other == _located(level.path) or (declared.issuperset(names) and not mentioned)


def _most_alike(root: Path, statements: set[str]) -> Path | None:
    """The level that has most of these statements, and more than half."""
    scores = {}
    for path in islice(_scripts(root), _MOST_SEARCHED if statements else 0):
        if source := _source(path):
            scores[path] = len(statements.intersection(source.statements.values()))
    return max((path for path in scores if 2 * scores[path] > len(statements)), key=scores.__getitem__, default=None)


def _scripts(root: Path) -> Iterator[Path]:
    for folder, inner, files in os.walk(root):
        inner[:] = sorted(name for name in inner if name[0] != "." and not Path(folder, name, "pyvenv.cfg").exists())
        yield from (Path(folder, name) for name in sorted(files) if name.endswith(".py"))


def _source(path: Path) -> SourceFile | None:
    """A file's statements, if it is a level."""
    source = SourceFile(path.stem, b"")
    with suppress(OSError, SyntaxError, ValueError):
        if path.suffix.lower() in (".py", *MODEL_SUFFIXES) and path.is_file():
            if path.suffix.lower() != ".py":
                return source
            tree = ast.parse(path.read_bytes())
            if "setup" in compile(tree, str(path), "exec", dont_inherit=True).co_names:
                prepare(tree, source)
                return source
    return None


def _located(path: Path) -> Path:
    return path.parent.resolve() / path.name


def _root(level: RunningLevel) -> Path:
    """The folder that holds both the running level and the one that the game was started with."""
    running, first = _located(level.path), _located(level.first_path)
    shipped = first in shipped_levels().values()
    return next((folder for folder in running.parents if first.is_relative_to(folder) and not shipped), running.parent)


def _above(root: Path) -> Iterator[Path]:
    """A game's folder and the next few up, short of those where all manner of files lie."""
    general = [Path.home().resolve(), Path(tempfile.gettempdir()).resolve()]
    for folder in [root, *root.parents][: _REACH + 1]:
        if folder == folder.parent or any(each.is_relative_to(folder) for each in general):
            return
        yield folder
