"""Works out where a world's text, panels and buttons lie, in points. Steps and pictures use the same answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from tain.assets.cache import Asset
from tain.assets.text import ALIGNMENTS, wrap_text
from tain.components.transform import Hidden, Parent
from tain.components.ui import ANCHORS, Button, Lettered, Panel, Text, Widget
from tain.core.entity import Entity
from tain.core.limits import UI_DEPTH
from tain.core.world import World

_KINDS: tuple[type[Widget], ...] = (Panel, Text, Button)
_BUTTON_PADDING = (1.2, 0.4)  # beside and above its words, times their size


@dataclass(eq=False)
class Box:
    """One visible widget and its place, in points from the window's top left."""

    entity: Entity
    widget: Widget
    parent: Box | None = None
    children: list[Box] = field(default_factory=list)
    left: float = 0.0
    top: float = 0.0
    width: float = 0.0
    height: float = 0.0
    lines: str = ""  # its text with the breaks made, so that it wraps alike at every pixel ratio
    align: str = "left"
    shown: float = 1.0  # what its own fade and its panels' leave of it

    @property
    def center(self) -> tuple[float, float]:
        """Its middle."""
        return self.left + self.width / 2, self.top + self.height / 2

    def holds(self, point: tuple[float, float]) -> bool:
        """Whether a point lies in it."""
        return 0 <= point[0] - self.left < self.width and 0 <= point[1] - self.top < self.height

    def panels(self) -> Iterator[Box]:
        """The panels that it is in, from the nearest outward."""
        box = self
        while box.parent is not None:
            box = box.parent
            yield box


class _Layouts:
    """The boxes for the last two window sizes, since a picture's may differ from the one that steps see."""

    def __init__(self, world: World) -> None:
        self.stamp: object = None
        self.by_size: dict[tuple[float, float], list[Box]] = {}


def layout(world: World, size: tuple[float, float]) -> list[Box]:
    """Every visible widget's box in a window of this size, back to front: the same list until something changes."""
    if not any(map(world.having, _KINDS)):
        return []
    known, stamp = world.derived(_Layouts), (world.stamp(*_KINDS, Parent, Hidden), Asset.reloads)
    if stamp != known.stamp:
        known.stamp, known.by_size = stamp, {}
    if size not in known.by_size:
        boxes: list[Box] = []
        for root in _roots(world):
            margin = 0 if _fills(root) else root.widget.margin
            room = (size[0] - 2 * margin, size[1] - 2 * margin)
            _measure(root, room[0])
            _anchor(root, (margin, margin), room)
            _arrange(root, boxes)
        known.by_size = dict([*known.by_size.items(), (size, boxes)][-2:])
    return known.by_size[size]


def _roots(world: World) -> list[Box]:
    """The visible widgets that are in no panel, each with all that is in it."""
    hidden = world.having(Hidden)
    boxes = [Box(entity, widget) for kind in _KINDS for entity, (widget,) in world.query(kind)]
    panels = {box.entity: box for box in boxes if isinstance(box.widget, Panel)}
    roots: list[Box] = []
    for box in sorted(boxes, key=lambda box: (box.widget.order, box.entity)):
        lineage = world.lineage(box.entity)
        if hidden.isdisjoint(lineage):
            around = [panels[member] for member in lineage if panels.get(member, box) is not box]
            UI_DEPTH.check(len(around))
            box.parent = around[0] if around else None
            (around[0].children if around else roots).append(box)
    return roots


def _fills(box: Box) -> bool:
    return isinstance(box.widget, Panel) and box.widget.fill


def _in_line(panel: Box) -> list[Box]:
    return [child for child in panel.children if child.widget.anchor == "auto" and not _fills(child)]


def _measure(box: Box, room: float) -> None:
    """Give a box and those in it their sizes, where it may be up to `room` wide."""
    widget = box.widget
    room = room if widget.width is None else widget.width
    if isinstance(widget, Lettered):
        beside, above = (2 * widget.size * share * isinstance(widget, Button) for share in _BUTTON_PADDING)
        wrapped = wrap_text(widget.text, widget.size, font=widget.font, bold=widget.bold, width=room - beside)
        box.lines, box.width, box.height = wrapped[0], wrapped[1] + beside, wrapped[2] + above
    elif isinstance(widget, Panel):
        inset = 2 * widget.padding
        for child in box.children:
            _measure(child, room - inset)
        line = _in_line(box)
        if widget.direction == "column":
            buttons = [child for child in line if isinstance(child.widget, Button) and child.widget.width is None]
            widest = max((button.width for button in buttons), default=0.0)
            for button in buttons:
                button.width = widest if widget.width is None else room - inset
        across, down = _extent(line, widget)
        box.width = max([across, *(child.width for child in box.children)]) + inset
        box.height = max([down, *(child.height for child in box.children)]) + inset
        if widget.height is not None:
            box.height = widget.height
    if widget.width is not None:
        box.width = widget.width


def _extent(line: list[Box], panel: Panel) -> tuple[float, float]:
    """The width and height of a panel's row or column."""
    if not line:
        return 0.0, 0.0
    widths, heights, gaps = [box.width for box in line], [box.height for box in line], panel.gap * (len(line) - 1)
    return (sum(widths) + gaps, max(heights)) if panel.direction == "row" else (max(widths), sum(heights) + gaps)


def _anchor(box: Box, corner: tuple[float, float], room: tuple[float, float]) -> None:
    """Put a box at its anchor in a rectangle."""
    if _fills(box):
        box.width, box.height = room
    across, down = ANCHORS.get(box.widget.anchor) or ANCHORS["top_left" if isinstance(box.widget, Text) else "center"]
    box.left, box.top = corner[0] + (room[0] - box.width) * across, corner[1] + (room[1] - box.height) * down
    box.align = next(name for name, side in ALIGNMENTS.items() if side == across)


def _arrange(box: Box, boxes: list[Box]) -> None:
    """Finish a box that has been given its place, and place those in it."""
    widget = box.widget
    box.left, box.top = box.left + widget.offset[0], box.top + widget.offset[1]
    box.shown = (1 - widget.fade) * (box.parent.shown if box.parent else 1)
    if not box.shown:
        return
    boxes.append(box)
    if isinstance(widget, Button):
        box.align = "center"
    elif isinstance(widget, Text) and widget.align != "auto":
        box.align = widget.align
    elif isinstance(widget, Panel):
        _line_up(box, widget)
        for child in box.children:
            _arrange(child, boxes)


def _line_up(box: Box, panel: Panel) -> None:
    line, side = _in_line(box), ALIGNMENTS[panel.align]
    corner = (box.left + panel.padding, box.top + panel.padding)
    room = (box.width - 2 * panel.padding, box.height - 2 * panel.padding)
    across, down = _extent(line, panel)
    left, top = corner[0] + (room[0] - across) * side, corner[1] + (room[1] - down) / 2
    for child in line:
        child.align = panel.align
        if panel.direction == "row":
            child.left, child.top = left, top + (down - child.height) / 2
            left += child.width + panel.gap
        else:
            own_side = ALIGNMENTS.get(child.widget.align, side) if isinstance(child.widget, Text) else side
            child.left, child.top = corner[0] + (room[0] - child.width) * own_side, top
            top += child.height + panel.gap
    for child in set(box.children).difference(line):
        if _fills(child):
            _anchor(child, (box.left, box.top), (box.width, box.height))
        else:
            _anchor(child, corner, room)
