"""Works buttons from a step's input, and says what the pointer is over."""

from __future__ import annotations

import math

from tain.components.timing import emit_copy
from tain.components.ui import Button, Clicked, Panel, Text
from tain.core.entity import EntityLike
from tain.core.errors import NotFoundError
from tain.core.input import Input
from tain.core.world import World
from tain.systems.interface.layout import Box, layout

_WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def buttons(world: World, dt: float) -> None:
    """Highlight the button that is chosen or pointed at, and emit the events of one that is used.

    It runs before a game's own systems, so that the key which opens a menu does not also press its first button.
    """
    if not world.having(Button):
        return
    player = world.input
    boxes = layout(world, player.window_size)
    usable = {box: box.widget for box in boxes if isinstance(box.widget, Button) and box.widget.enabled}
    pointed = _solid_at(boxes, player.mouse)
    menu = _menu(boxes, [box for box, button in usable.items() if button.focusable])
    chosen = _chosen(menu, next((box for box in menu if usable[box].lit), None), player)
    clicked = player.pressed("mouse_left")
    if pointed in menu and (clicked or any(player.mouse_delta)):
        chosen = pointed
    lit = {box.entity for box in (chosen, None if pointed in menu else pointed) if box is not None and box in usable}
    for entity, (button,) in world.query(Button):
        if button.lit != (entity in lit):
            button.lit = entity in lit
    used = pointed if clicked else chosen if player.pressed("enter") or player.pressed("pad_a") else None
    if used is not None and used in usable:
        world.emit(Clicked(used.entity, world.name(used.entity)))
        emit_copy(world, usable[used].event)


def pointer_over_ui(world: World) -> bool:
    """Whether the pointer is on a button or on a panel with something in it, so that a click is not for the scene."""
    return _solid_at(layout(world, world.input.window_size), world.input.mouse) is not None


def ui_box(world: World, entity: EntityLike) -> Box:
    """Where an entity's panel, button or text is in the window: `left`, `top`, `width`, `height` and `center`."""
    wanted = world.entity(entity)
    for box in layout(world, world.input.window_size):
        if box.entity == wanted:
            return box
    shown = any(world.has(wanted, kind) for kind in (Panel, Text, Button))
    who = repr(world.name(wanted)) if world.name(wanted) else f"entity {wanted}"
    raise NotFoundError(f"{who} is not on the screen: it {'is hidden' if shown else 'has no Panel, Text or Button'}")


def _solid_at(boxes: list[Box], point: tuple[float, float]) -> Box | None:
    """The topmost thing that takes a click at a point. Text and empty panels, such as a crosshair, let it through."""
    solid = (box for box in reversed(boxes) if box.children or isinstance(box.widget, Button))
    return next((box for box in solid if box.holds(point)), None)


def _menu(boxes: list[Box], focusable: list[Box]) -> list[Box]:
    """The buttons that keys choose among: those of the topmost panel that has any, or those in no panel."""
    outermost = {box: [None, *box.panels()][-1] for box in focusable}
    menu = [box for box in focusable if outermost[box] is outermost[focusable[-1]]]
    if not menu:
        return []
    covers = [box for box in boxes[boxes.index(menu[-1]) :] if box.children]
    return [box for box in menu if not any(cover.holds(box.center) for cover in covers)]


def _chosen(menu: list[Box], before: Box | None, player: Input) -> Box | None:
    if before is None:
        return menu[0] if menu else None
    if not player.reading.pressed:
        return before
    if player.pressed("tab"):
        return menu[(menu.index(before) + (-1 if player.held("shift") else 1)) % len(menu)]
    for name, way in _WAYS.items():
        if any(player.pressed(key) for key in (name, f"pad_{name}", f"pad_left_stick_{name}")):
            before = _neighbour(menu, before, way)
    return before


def _neighbour(menu: list[Box], start: Box, way: tuple[int, int]) -> Box:
    """The nearest button that way, or else the furthest the other way, so that the choice wraps round."""
    costs = {}
    for box in menu:
        right, down = box.center[0] - start.center[0], box.center[1] - start.center[1]
        along, aside = right * way[0] + down * way[1], abs(right * way[1] + down * way[0])
        overlap = (box.width + start.width if way[0] else box.height + start.height) / 2
        if abs(along) > overlap or math.isclose(abs(along), overlap):
            costs[box] = (along < 0, along + 2 * aside)
    return min(costs, key=costs.__getitem__, default=start)


def plugin(world: World) -> None:
    """Work the buttons."""
    world.add_system(buttons, "input")
