"""Says which controls the keys can reach, which is next, and what the pointer is over."""

from __future__ import annotations

import math

from tain.components.form import Button, Control
from tain.core.entity import EntityLike
from tain.core.errors import NotFoundError
from tain.core.world import World
from tain.systems.interface.box import Box
from tain.systems.interface.layout import KINDS, full_layout
from tain.systems.interface.tags import Targets, boxes_in_reach, moved_boxes


def pointer_over_ui(world: World) -> bool:
    """Whether the pointer is on a control or on a panel with something in it, so that a click is not for the scene."""
    return solid_at(boxes_in_reach(world), world.input.mouse) is not None


def ui_box(world: World, entity: EntityLike) -> Box:
    """Where an entity's widget is in the window: `left`, `top`, `width`, `height` and `center`."""
    wanted, (boxes, tags) = world.entity(entity), full_layout(world, world.input.window_size)
    its_tags = [group for group in tags if any(box.entity == wanted for box in group)]
    for box in moved_boxes(world, Targets(world, its_tags)) + boxes:
        if box.entity == wanted:
            return box
    shown = any(world.has(wanted, kind) for kind in KINDS)
    who = repr(world.name(wanted)) if world.name(wanted) else f"entity {wanted}"
    reason = "is hidden" if shown else "has no Panel, Text or other widget"
    raise NotFoundError(f"{who} is not on the screen: it {reason}")


def solid_at(boxes: list[Box], point: tuple[float, float]) -> Box | None:
    """The topmost thing that takes a click at a point. Text, images and empty panels let it through."""
    solid = (box for box in reversed(boxes) if box.children or isinstance(box.widget, Control))
    return next((box for box in solid if box.holds(point)), None)


def menu_of(boxes: list[Box], focusable: list[Box]) -> list[Box]:
    """The controls that keys choose among: those of the topmost panel that has any, or those in no panel."""
    outermost = {box: [None, *box.panels()][-1] for box in focusable}
    menu = [box for box in focusable if outermost[box] is outermost[focusable[-1]]]
    if not menu:
        return []
    covers = [box for box in boxes[boxes.index(menu[-1]) :] if box.children]
    return [box for box in menu if not any(cover.holds(box.center) for cover in covers)]


def neighbour(menu: list[Box], start: Box, way: tuple[int, int]) -> Box:
    """The nearest control that way, or else the furthest the other way, so that the choice wraps round."""
    costs = {}
    for box in menu:
        right, down = box.center[0] - start.center[0], box.center[1] - start.center[1]
        along, aside = right * way[0] + down * way[1], abs(right * way[1] + down * way[0])
        wide, high = (box.width + start.width) / 2, (box.height + start.height) / 2
        overlap = wide if way[0] else high
        if way[1] and not (isinstance(box.widget, Button) and isinstance(start.widget, Button)):
            aside = max(aside - wide, 0)  # a form's rows are ragged, and none may be skipped
        if abs(along) > overlap or math.isclose(abs(along), overlap):
            costs[box] = (along < 0, along + 2 * aside)
    return min(costs, key=costs.__getitem__, default=start)
