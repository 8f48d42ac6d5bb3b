"""Draws the curtain for each `Fade`."""

from __future__ import annotations

import copy

from tain.components.flow import Curtain, Fade
from tain.components.timing import emit_copy
from tain.components.ui import Panel
from tain.core.clock import STEPS_PER_SECOND
from tain.core.world import World
from tain.systems.flow.requests import requests

_ORDER = 2000  # over a game's widgets and the settings menu
_DARK_STEPS = 3  # in which the event arrives and is acted on


def _steps_out(curtain: Curtain) -> int:
    return max(round(curtain.seconds * STEPS_PER_SECOND), 1)


def _has_emitted(curtain: Curtain) -> bool:
    return curtain.steps >= _steps_out(curtain)


def is_fading_out(world: World) -> bool:
    """No menu pauses the game then, since its systems would miss the fade's event."""
    return bool(world.events(Fade)) or not all(_has_emitted(curtain) for _, (curtain,) in world.query(Curtain))


def lifting_curtains(world: World) -> list[tuple[Curtain, Panel]]:
    """Copies of those that have only the picture to give back, to hang over a game that is loaded behind them."""
    return [
        (copy.copy(each), copy.copy(panel)) for _, (each, panel) in world.query(Curtain, Panel) if _has_emitted(each)
    ]


def _shuts_out(curtain: Curtain, asked: Fade) -> bool:
    """A system that asks in every step goes on doing so until it has the event, and means only one fade."""
    is_dark = curtain.steps < _steps_out(curtain) + _DARK_STEPS
    return not _has_emitted(curtain) or (is_dark and type(asked.then) is type(curtain.then))


def fade(world: World, dt: float) -> None:
    """Begin the fades that were asked for, and move the others on."""
    for asked in requests(world, Fade):
        if not any(_shuts_out(curtain, asked) for _, (curtain,) in world.query(Curtain)):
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
