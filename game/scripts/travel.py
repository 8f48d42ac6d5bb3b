"""Acts on `ChangeLevel` events."""

from typing import Any

from tain.components.flow import ChangeLevel, Curtain
from tain.core.world import World
from tain.systems.flow.requests import requests


def travel(world: Any, dt: float) -> None:
    """Go where the last event says. A fade goes along, so that it lifts on the new level."""
    if asked := requests(world, ChangeLevel):
        world.change_level(asked[-1].level, [*asked[-1].keep, *world.having(Curtain)])


def plugin(world: World) -> None:
    """It needs a world that has levels."""
    world.add_system(travel, "input")
