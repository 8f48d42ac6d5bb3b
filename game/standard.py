"""The systems that every level gets."""

from tain.core.world import World
from tain.systems.animation import bounce, orbit, spin


def new_world(seed: int = 0) -> World:
    """An empty world with the standard systems."""
    world = World(seed)
    for system in (spin, orbit, bounce):
        world.add_system(system, "builtin")
    for area in (
        "models",
        "interface",
        "gameplay",
        "window",
    ):  # TEMPORARY: each area lists its systems in game/_area_*.py
        for system, stage in __import__(f"tain._area_{area}", fromlist=["SYSTEMS"]).SYSTEMS:
            world.add_system(system, stage)
    return world
