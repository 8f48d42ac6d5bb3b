"""The world that games use: core's, with levels."""

from __future__ import annotations

from collections.abc import Iterable

from tain.core import world as core
from tain.core.entity import EntityLike
from tain.core.folders import PathLike, relative_to
from tain.scripts.finding import find_level
from tain.scripts.running_level import RunningLevel, level_of
from tain.scripts.standard import essentials, standard


class World(core.World):
    """Entities, their components, and the systems that change them. It starts empty, with no systems."""

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self.add_plugin(essentials)

    def change_level(self, level: PathLike, keep: Iterable[EntityLike] = ()) -> None:
        """Start another level when this step ends, on this same world, with the clock at 0.

        `level` is a path relative to the current level, or a shipped name. The entities in `keep` and their children
        stay as they are, and win over their namesakes. If the new level fails to set up, nothing changes.
        """
        if self.after_setup is not None:
            raise RuntimeError("change_level belongs in a system; to build on another level, call its setup")
        with relative_to(self.folder):
            path = find_level(level)
        kept = [self.entity(each) for each in ([keep] if isinstance(keep, str | int) else keep)]

        def change() -> None:
            earlier = level_of(self)
            RunningLevel(self, path, earlier).enter(kept, first_id=self.next_id)

        self.after_step(change)


def new_world(seed: int = 0) -> World:
    """An empty world with the standard systems."""
    world = World(seed)
    world.add_plugin(standard)
    return world


def load(level: PathLike) -> World:
    """A world with the standard systems, set up by a level's file, a shipped level's name or a model's file."""
    world = new_world()
    RunningLevel(world, find_level(level)).set_up()
    return world
