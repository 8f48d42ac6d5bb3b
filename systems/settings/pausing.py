"""Keeps the world paused for just as long as the settings menu is open."""

from __future__ import annotations

from functools import partial

from tain.components.settings import PausedBySettings, SettingsMenu
from tain.core.lookup import newest
from tain.core.schedule import only_with
from tain.core.world import World


@only_with(SettingsMenu, PausedBySettings)
def hold_pause(world: World, dt: float) -> None:
    """It acts when the step ends, since a game may set `paused` in every step."""
    world.after_step(partial(_match_menu, world))


def _match_menu(world: World) -> None:
    menu, marks = newest(world, SettingsMenu), list(world.having(PausedBySettings))
    if menu and menu.is_open:
        if not (world.paused or marks):
            world.spawn(PausedBySettings())
        world.paused = True
    elif marks:
        world.despawn(marks[0])
        world.paused = False
