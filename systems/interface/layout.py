"""Works out where a world's text, panels and buttons lie, in points. Steps and pictures use the same answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tain.assets.cache import Reloads
from tain.assets.text import ALIGNMENTS, TextLayout, lay_out_text, load_font
from tain.components.transform import Hidden, Parent
from tain.components.ui import ANCHORS, Button, Lettered, Panel, Text, Widget
from tain.core.entity import Entity
from tain.core.limits import UI_DEPTH
from tain.core.world import World

_KINDS: tuple[type[Widget], ...] = (Panel, Text, Button)
_BUTTON_PADDING = (1.2, 0.4)  # beside and above its words, times their size
_ALIGNED_AT = {0.0: "start", 0.5: "center", 1.0: "right"}  # "start" is the left, but for a right-to-left paragraph

Size = tuple[float, float]


@dataclass(eq=False, slots=True)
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
    text: TextLayout | None = None  # in ems, so that it wraps alike at every pixel ratio
    align: str = "start"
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


class _Member(NamedTuple):
    """A widget, and the entity of the panel that it is in."""

    entity: Entity
    widget: Widget
    panel: Entity | None


class _Group:
    """A widget that is in no panel, with all that is in it. Nothing outside the group moves any of them."""

    def __init__(self, members: list[_Member], fonts: Reloads) -> None:
        self.members, self._fonts = members, fonts
        self.by_size: dict[Size, list[Box]] = {}
        self._seen = [(member.widget, dict(member.widget.given())) for member in members]

    def follow_changes(self) -> bool:
        """Forget its boxes if a widget has changed. Returns whether one's `order` has."""
        reordered = False
        for widget, seen in self._seen:
            if (given := widget.given()) != seen:
                reordered |= given.get("order") != seen.get("order")
                seen.clear()
                seen.update(given)
                self.by_size.clear()
        return reordered

    def boxes(self, size: Size) -> list[Box]:
        """Back to front, in a window of this size."""
        if size not in self.by_size:
            self._fonts.watch(widget.font for _, widget, _ in self.members if isinstance(widget, Lettered))
            root = self._tree()
            margin = 0 if _fills(root) else root.widget.margin
            room = (size[0] - 2 * margin, size[1] - 2 * margin)
            _measure(root, room[0])
            _anchor(root, (margin, margin), room)
            _arrange(root, _keep(self.by_size, size, []))
        return self.by_size[size]

    def _tree(self) -> Box:
        if len(self.members) == 1:
            return Box(self.members[0].entity, self.members[0].widget)
        boxes = [Box(entity, widget) for entity, widget, _ in self.members]
        panels = {box.entity: box for box in boxes if isinstance(box.widget, Panel)}
        for box, member in zip(boxes, self.members, strict=True):
            if member.panel is not None:
                box.parent = panels[member.panel]
                box.parent.children.append(box)
        return next(box for box in boxes if box.parent is None)


class _Layouts:
    """A world's groups, and the stamps at which they were last looked over."""

    def __init__(self, world: World) -> None:
        self.stamp: object = None
        self.structure: object = None
        self.fonts, self.reloads = Reloads(), 0
        self.groups: dict[int, _Group] = {}  # back to front, by the id of the outermost widget
        self.by_size: dict[Size, list[Box]] = {}

    def follow(self, world: World) -> None:
        """Forget the boxes that may have moved."""
        reloads = self.fonts.count()
        stamp = (world.stamp(*_KINDS, Parent, Hidden), reloads)
        if stamp == self.stamp:
            return
        structure = (world.member_stamp(*_KINDS), world.stamp(Parent, Hidden))
        if self.reloads != reloads:
            self.reloads, self.groups, self.structure = reloads, {}, None
        if sum(group.follow_changes() for group in self.groups.values()) or structure != self.structure:
            self.structure = None  # until it has been read without an error
            self.groups = {key: self._group(key, members) for key, members in _grouped(world).items()}
        self.stamp, self.structure, self.by_size = stamp, structure, {}

    def _group(self, key: int, members: list[_Member]) -> _Group:
        known = self.groups.get(key)
        return known if known and _identities(known.members) == _identities(members) else _Group(members, self.fonts)


def layout(world: World, size: Size) -> list[Box]:
    """Every visible widget's box in a window of this size, back to front.

    It is the same list until something changes, and a box is the same one until its group does.
    """
    if not any(map(world.having, _KINDS)):
        return []
    known = world.derived(_Layouts)
    known.follow(world)
    if size not in known.by_size:
        _keep(known.by_size, size, [box for group in known.groups.values() for box in group.boxes(size)])
    return known.by_size[size]


def _keep(by_size: dict[Size, list[Box]], size: Size, boxes: list[Box]) -> list[Box]:
    """Hold the boxes for the last two window sizes, since a picture's may differ from the one that steps see."""
    if len(by_size) > 1:
        del by_size[next(iter(by_size))]
    by_size[size] = boxes
    return boxes


def _identities(members: list[_Member]) -> list[object]:
    return [(entity, id(widget), panel) for entity, widget, panel in members]


def _grouped(world: World) -> dict[int, list[_Member]]:
    """The visible widgets in their order, by the id of the outermost widget of their group."""
    hidden = world.having(Hidden)
    widgets = [(entity, widget) for kind in _KINDS for entity, (widget,) in world.query(kind)]
    widgets.sort(key=lambda pair: (pair[1].order, pair[0]))
    panels = {entity: panel for entity, (panel,) in world.query(Panel)}
    groups: dict[int, list[_Member]] = {id(widget): [] for _, widget in widgets}
    for entity, widget in widgets:
        lineage = world.lineage(entity)
        if hidden.isdisjoint(lineage):
            around = [member for member in lineage if panels.get(member, widget) is not widget]
            UI_DEPTH.check(len(around))
            outermost = panels[around[-1]] if around else widget
            groups[id(outermost)].append(_Member(entity, widget, around[0] if around else None))
    return {key: members for key, members in groups.items() if members}


def _fills(box: Box) -> bool:
    return isinstance(box.widget, Panel) and box.widget.fill


def _in_line(panel: Box) -> list[Box]:
    return [child for child in panel.children if child.widget.anchor == "auto" and not _fills(child)]


def _measure(box: Box, room: float) -> None:
    """Give a box and those in it their sizes, where it may be up to `room` wide."""
    widget = box.widget
    room = room if widget.width is None else widget.width
    if isinstance(widget, Lettered):
        size, (beside, above) = widget.size, _BUTTON_PADDING if isinstance(widget, Button) else (0, 0)
        box.text = text = lay_out_text(widget.text, room / size - 2 * beside, load_font(widget.font, widget.bold))
        box.width, box.height = (text.width + 2 * beside) * size, (text.height + 2 * above) * size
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
    box.align = _ALIGNED_AT[across]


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
        child.align = _ALIGNED_AT[side]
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
