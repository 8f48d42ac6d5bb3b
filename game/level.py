"""Finding a level's file and running it."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from tain.core.entity import EntityLike
from tain.core.errors import NotFoundError, suggestion
from tain.core.folders import PathLike, locate, relative_to
from tain.core.world import World
from tain.live.modules import SHIPPED
from tain.live.running_level import RunningLevel
from tain.standard import new_world


def load(level: PathLike) -> World:
    """A world with the standard systems, set up by a level's file, a shipped level's name or a model's file."""
    world = new_world()
    RunningLevel(find_level(level), editable=False).set_up(world)
    return world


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


def _check_model(path: Path) -> None:
    from tain.assets.models import MODEL_SUFFIXES

    if path.suffix.lower() not in MODEL_SUFFIXES:
        raise NotFoundError(f"{path} is neither a level (.py) nor a model ({', '.join(MODEL_SUFFIXES)})")


def _plan_level_change(world: World, level: PathLike, keep: list[EntityLike]) -> Callable[[], None]:
    """Check a `World.change_level` at the line that asks for it, and return what carries it out."""
    with relative_to(world.folder):
        path = find_level(level)
    kept, current = [world.entity(each) for each in keep], world.level

    def change() -> None:
        earlier = current if isinstance(current, RunningLevel) else None
        following = RunningLevel(path, editable=bool(earlier and earlier.editable), earlier=earlier)
        following.enter(world, kept, first_id=world.registry.ids.upcoming)

    return change


World.plan_level_change = _plan_level_change
