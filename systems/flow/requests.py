"""Events that the engine acts on in a pause too."""

from __future__ import annotations

from typing import TypeVar

from tain.components.flow import PauseMenu
from tain.components.settings import SettingsMenu
from tain.components.transform import Hidden
from tain.core.world import World

Request = TypeVar("Request")


def requests(world: World, kind: type[Request]) -> list[Request]:
    """This step's events of a kind, with those that a game emitted as it paused itself, which would wait for ever.

    Those that a player's pause has held back go on waiting, like all other events.
    """
    held_back = world.clock.withheld or ()
    waiting = [event for event in held_back if isinstance(event, kind)]
    if not waiting or _is_paused_by_player(world):
        return list(world.events(kind))
    world.clock = world.clock._replace(withheld=tuple(event for event in held_back if not isinstance(event, kind)))
    return [*waiting, *world.events(kind)]


def _is_paused_by_player(world: World) -> bool:
    return any(world.query(menu, without=Hidden) for menu in (PauseMenu, SettingsMenu))
