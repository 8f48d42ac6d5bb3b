"""Works out where a world's widgets lie, in points. Steps and pictures use the same answer."""

from __future__ import annotations

from typing import NamedTuple, TypeVar

from tain.assets.cache import Reloads
from tain.components.form import CONTROLS, Control, Lettered, TextField
from tain.components.transform import Hidden, Parent
from tain.components.ui import Image, Panel, Text, Widget
from tain.core.entity import Entity
from tain.core.limits import UI_DEPTH
from tain.core.world import World
from tain.systems.interface.box import Box, Size
from tain.systems.interface.pad_keyboard import keyboard_boxes
from tain.systems.interface.placing import place

T = TypeVar("T")

KINDS: tuple[type[Widget], ...] = (Panel, Image, Text, *CONTROLS)


class WidgetLayout(NamedTuple):
    """Boxes, back to front. Each group of `tags` follows an entity, lies around (0, 0), and starts with its root."""

    boxes: list[Box]
    tags: list[list[Box]]


_EMPTY = WidgetLayout([], [])


class _Member(NamedTuple):
    """A widget, and the entity of the panel that it is in."""

    entity: Entity
    widget: Widget
    panel: Entity | None


class _Group:
    """A widget that is in no panel, with all that is in it. Nothing outside the group moves any of them."""

    def __init__(self, members: list[_Member], files: Reloads) -> None:
        self.members, self._files = members, files
        self.by_size: dict[Size, list[Box]] = {}
        self._seen = [(member.widget, dict(member.widget.given())) for member in members]

    def follow_changes(self) -> bool:
        """Forget its boxes if a widget has changed. Returns whether the groups or their order may have."""
        regrouped = False
        for widget, seen in self._seen:
            if (given := widget.given()) != seen:
                regrouped |= given.get("order") != seen.get("order") or given.get("follow") != seen.get("follow")
                seen.clear()
                seen.update(given)
                self.by_size.clear()
        return regrouped

    def boxes(self, size: Size) -> list[Box]:
        """Back to front, in a window of this size."""
        if size not in self.by_size:
            self._files.watch(widget.font for _, widget, _ in self.members if isinstance(widget, Lettered))
            self._files.watch(widget.texture.image for _, widget, _ in self.members if isinstance(widget, Image))
            _keep(self.by_size, size, place(self._tree(), size))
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
        self.files, self.reloads = Reloads(), 0
        self.groups: dict[int, _Group] = {}  # back to front, by the id of the outermost widget
        self.by_size: dict[Size, WidgetLayout] = {}

    def follow(self, world: World) -> None:
        """Forget the boxes that may have moved."""
        reloads = self.files.count()
        stamp = (world.stamp(*KINDS, Parent, Hidden), reloads)
        if stamp == self.stamp:
            return
        structure = (world.member_stamp(*KINDS), world.stamp(Parent, Hidden))
        if self.reloads != reloads:
            self.reloads, self.groups, self.structure = reloads, {}, None
        if sum(group.follow_changes() for group in self.groups.values()) or structure != self.structure:
            self.structure = None  # until it has been read without an error
            self.groups = {key: self._group(key, members) for key, members in _grouped(world).items()}
        self.stamp, self.structure, self.by_size = stamp, structure, {}

    def _group(self, key: int, members: list[_Member]) -> _Group:
        known = self.groups.get(key)
        return known if known and _identities(known.members) == _identities(members) else _Group(members, self.files)


def full_layout(world: World, size: Size) -> WidgetLayout:
    """Every widget that is not hidden, in a window of this size.

    It is the same one until something changes, and a box is the same one until its group does.
    """
    if not any(map(world.having, KINDS)):
        return _EMPTY
    known = world.derived(_Layouts)
    known.follow(world)
    if size not in known.by_size:
        groups = [boxes for group in known.groups.values() if (boxes := group.boxes(size))]
        fixed = [box for boxes in groups if boxes[0].widget.follow is None for box in boxes]
        if world.having(TextField):
            fixed += keyboard_boxes([box for boxes in groups for box in boxes], size)
        _keep(
            known.by_size, size, WidgetLayout(fixed, [boxes for boxes in groups if boxes[0].widget.follow is not None])
        )
    return known.by_size[size]


def layout(world: World, size: Size) -> list[Box]:
    """The boxes that keep their places in the window, back to front."""
    return full_layout(world, size).boxes


def shows_menu(world: World) -> bool:
    """Whether a panel in the window has a control for the player to choose, so that they need the pointer."""
    return any(map(world.having, CONTROLS)) and any(
        box.parent and isinstance(box.widget, Control) and box.widget.enabled and box.widget.focusable
        for box in layout(world, world.input.window_size)
    )


def _keep(by_size: dict[Size, T], size: Size, value: T) -> None:
    """Hold values for the last two window sizes, since a picture's may differ from the one that steps see."""
    if len(by_size) > 1:
        del by_size[next(iter(by_size))]
    by_size[size] = value


def _identities(members: list[_Member]) -> list[object]:
    return [(entity, id(widget), panel) for entity, widget, panel in members]


def _grouped(world: World) -> dict[int, list[_Member]]:
    """The visible widgets in their order, by the id of the outermost widget of their group."""
    hidden = world.having(Hidden)
    widgets = [(entity, widget) for kind in KINDS for entity, (widget,) in world.query(kind)]
    widgets.sort(key=lambda pair: (pair[1].order, pair[0]))
    panels = {entity: panel for entity, (panel,) in world.query(Panel)}
    groups: dict[int, list[_Member]] = {id(widget): [] for _, widget in widgets}
    for entity, widget in widgets:
        lineage = world.lineage(entity)
        if hidden.isdisjoint(lineage):
            outermost, around = widget, []
            for member in lineage:
                if outermost.follow is None and panels.get(member, widget) is not widget:
                    outermost = panels[member]
                    around.append(member)
            UI_DEPTH.check(len(around))
            groups[id(outermost)].append(_Member(entity, widget, around[0] if around else None))
    return {key: members for key, members in groups.items() if members}
