"""Finding a level's file and running its `setup`."""

import runpy
import sys
from pathlib import Path

from tain.core.folders import PathLike
from tain.core.world import World
from tain.standard import new_world


def load(level: PathLike) -> World:
    """A world with the standard systems, set up by a level's file or by a shipped level's name."""
    import tain.levels

    path = Path(level)
    if not path.is_file():
        path = Path(tain.levels.__path__[0]) / f"{level}.py"
    world = new_world()
    world.folder = path.resolve().parent
    sys.path.insert(0, str(world.folder))
    with world.active():
        names = runpy.run_path(str(path))
        names["setup"](world)
    if "update" in names:
        world.add_system(names["update"], "level")
    return world
