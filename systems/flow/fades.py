"""Draws the curtain for each `Fade`."""

from __future__ import annotations

from tain.components.flow import Curtain, Fade
from tain.components.timing import emit_copy
from tain.components.ui import Panel
from tain.core.clock import STEPS_PER_SECOND
from tain.core.world import World

_ORDER = 2000  # over a game's widgets and the settings menu
_DARK_STEPS = 3  # in which the event arrives and is acted on


def _steps_out(curtain: Curtain) -> int:
    return max(round(curtain.seconds * STEPS_PER_SECOND), 1)


def fade(world: World, dt: float) -> None:
    """Begin the fades that were asked for, and move the others on."""
    for asked in world.events(Fade):
        if all(curtain.steps >= _steps_out(curtain) for _, (curtain,) in world.query(Curtain)):
            cloth = Panel(asked.color, 1, fill=True, order=_ORDER, fade=1)
            world.spawn(cloth, Curtain(asked.then, asked.seconds))
    for entity, (curtain, panel) in world.query(Curtain, Panel) if world.having(Curtain) else ():
        curtain.steps += 1
        half = _steps_out(curtain)
        panel.fade = min(max(half - curtain.steps, curtain.steps - half - _DARK_STEPS, 0) / half, 1)
        if curtain.steps == half:
            emit_copy(world, curtain.then)
        elif panel.fade == 1:
            world.despawn(entity)


def plugin(world: World) -> None:
    """Act on `Fade` events."""
    world.add_system(fade, "input")
