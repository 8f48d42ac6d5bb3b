"""The selected entity's components, with a row for each field."""

from __future__ import annotations

import re
from collections import deque
from itertools import islice
from typing import Any

import numpy as np
from imgui_bundle import imgui

from tain.components.material import Material
from tain.components.transform import Transform
from tain.core.entity import Entity
from tain.core.libraries import is_own
from tain.core.schema import Component, schema_of
from tain.core.world import World
from tain.inspector.changes import Place, Report, ValueChanges
from tain.inspector.controls import UNCHANGED, Controls, Unresolved, summary
from tain.inspector.lettering import Lettering
from tain.inspector.specs import Spec, spec_in
from tain.inspector.theme import ALARM, CHANGED, CHIP, DIM, INK, packed
from tain.inspector.tree import title_of
from tain.playing.adjustments import fields_in

_LABEL_SHARE = 0.42  # of the panel's width
_ARROW = 26  # points before the name of what unfolds
_PAGE = 50  # entries of a container that are listed at once
_DEEPEST = 12  # objects inside each other, which may go round in a circle
_CONTAINERS = (list, tuple, deque, dict, np.ndarray)


class FieldPanel:
    """Hands what is set in it to `changes`."""

    def __init__(self, world: World, changes: ValueChanges, lettering: Lettering) -> None:
        self._world, self._changes, self._lettering = world, changes, lettering
        self._controls = Controls(world, lettering)
        self._pages: dict[int, int] = {}  # by ImGui's id of a container's row: its first entry that is listed
        self._folded: set[tuple[str, str]] = set()  # kinds of component, for every entity
        self._column, self._whereabouts = 0.0, Report()

    def draw(self, entity: Entity) -> None:
        """Fill the current window."""
        world = self._world
        self._lettering.label(title_of(world, entity))
        imgui.same_line()
        self._lettering.label(f"entity {entity}", DIM)
        imgui.push_id(entity)
        if imgui.begin_child("components"):
            self._column = imgui.get_content_region_avail().x * _LABEL_SHARE
            for kind, component in sorted(world.record(entity).items(), key=lambda pair: _rank(pair[0])):
                imgui.push_id(ascii((kind.__module__, kind.__qualname__)))
                if self._heading(kind):
                    self._component(Place(entity, kind, ()), component)
                imgui.pop_id()
        imgui.end_child()
        imgui.pop_id()

    def _heading(self, kind: type) -> bool:
        at = imgui.get_cursor_screen_pos()
        imgui.push_style_color(imgui.Col_.header, packed(CHIP))
        name = kind.__module__, kind.__qualname__
        imgui.set_next_item_open(name not in self._folded)
        is_open = imgui.collapsing_header("##heading")
        (self._folded.discard if is_open else self._folded.add)(name)
        imgui.pop_style_color()
        if about := (kind.__doc__ or "").strip():
            self._lettering.tooltip(_plain(about.partition("\n\n")[0])[:400])
        self._lettering.paint(at.x + _ARROW, at.y + imgui.get_style().frame_padding.y, kind.__name__)
        return is_open

    def _component(self, place: Place, component: Any) -> None:
        self._parts(place, component, Spec())
        schema = schema_of(type(component)) if isinstance(component, Component) else {}
        kept = [name for name, field in schema.items() if field.internal and not name.startswith("_")]
        if kept and self._branch("##kept", "kept by the engine", DIM):
            for name in kept:
                self._lettering.label(name, DIM)
                imgui.same_line(self._column)
                self._lettering.label(summary(getattr(component, name)), DIM)
            imgui.tree_pop()
        imgui.spacing()

    def _parts(self, place: Place, holder: Any, spec: Spec) -> None:
        if names := _listed(holder):
            for name in names:
                self._row(place.inside(name), name, getattr(holder, name), spec_in(holder, name))
        elif isinstance(holder, _CONTAINERS):
            first = self._page(len(holder))
            entries = holder.items() if isinstance(holder, dict) else enumerate(holder)
            for key, value in list(islice(entries, first, first + _PAGE)):
                self._row(place.inside(key), key if isinstance(key, str) else summary(key), value, spec.of_item(key))

    def _page(self, count: int) -> int:
        if count <= _PAGE:
            return 0
        key, last = imgui.get_id("page"), count - _PAGE
        imgui.set_next_item_width(-1)
        _, first = imgui.slider_int("##page", self._pages.get(key, 0), 0, last, "from %d")
        self._pages[key] = min(max(first, 0), last)
        return self._pages[key]

    def _row(self, place: Place, name: str, value: Any, spec: Spec) -> None:
        imgui.push_id(ascii(place.path[-1]))
        control = self._controls.control_for(value, spec)
        color = CHANGED if self._changes.is_changed(place) else DIM
        if control is None and _has_parts(value) and len(place.path) < _DEEPEST:
            room = self._column - imgui.get_cursor_pos_x() - _ARROW
            is_open = self._branch("##parts", self._lettering.shortened(name, room), color)
            self._menu(place, name)
            imgui.same_line(self._column)
            self._lettering.label(_contents(value), DIM)
            self._trouble(place)
            if is_open:
                self._parts(place, value, spec)
                imgui.tree_pop()
        else:
            self._name(name, color)
            self._menu(place, name)
            imgui.same_line(self._column)
            if control is None:
                self._lettering.label(summary(value), INK)
            else:
                clearable = spec.optional and value is not None
                imgui.push_item_width(-(imgui.get_frame_height() + 3) if clearable else -1)
                new = control(value, spec, name)
                imgui.pop_item_width()
                self._take(place, None if clearable and self._clear_button() else new)
            self._trouble(place)
        imgui.pop_id()

    def _name(self, name: str, color: str) -> None:
        at, height = imgui.get_cursor_screen_pos(), imgui.get_frame_height()
        width = max(self._column - imgui.get_cursor_pos_x() - 4, 1)
        imgui.invisible_button("##name", (width, height))
        shown = self._lettering.shortened(name, width - 2)
        imgui.push_clip_rect(at, (at.x + width, at.y + height), True)
        self._lettering.paint(at.x + 2, at.y + imgui.get_style().frame_padding.y, shown, color)
        imgui.pop_clip_rect()

    def _branch(self, key: str, name: str, color: str) -> bool:
        at = imgui.get_cursor_screen_pos()
        imgui.push_style_color(imgui.Col_.text, packed(DIM, 0.6))
        is_open = imgui.tree_node_ex(key, imgui.TreeNodeFlags_.frame_padding | imgui.TreeNodeFlags_.span_avail_width)
        imgui.pop_style_color()
        self._lettering.paint(at.x + _ARROW, at.y + imgui.get_style().frame_padding.y, name, color)
        return is_open

    def _clear_button(self) -> bool:
        imgui.same_line(0, 2)
        clicked = imgui.button("\N{MULTIPLICATION SIGN}", (imgui.get_frame_height(), 0))
        self._lettering.tooltip("Set it to None")
        return clicked

    def _take(self, place: Place, new: Any) -> None:
        if new is not UNCHANGED:
            try:
                self._changes.set(place, new.resolve() if isinstance(new, Unresolved) else new)
            except (ValueError, KeyError) as error:
                self._changes.refuse(place, str(error))

    def _menu(self, place: Place, name: str) -> None:
        """What the last item, a field's name, says under the pointer and offers on a right click."""
        changes = self._changes
        if imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip):
            self._lettering.tooltip(f"{name}\n{_about(place)}".strip())
        if imgui.begin_popup_context_item("menu"):
            if imgui.is_window_appearing():
                self._whereabouts = changes.whereabouts(place)
            line, refused = self._whereabouts
            self._lettering.paragraph(refused[0] if refused else line, ALARM if refused else DIM, 320)
            imgui.separator()
            if imgui.menu_item_simple("Keep this field", enabled=not refused):
                changes.keep([place.field])
            if imgui.menu_item_simple("Put it back", enabled=changes.is_changed(place)):
                changes.put_back(place)
            imgui.end_popup()

    def _trouble(self, place: Place) -> None:
        if trouble := self._changes.trouble(place):
            self._lettering.paragraph(trouble, ALARM)


def _rank(kind: type) -> int:
    """The game's own components come before the engine's, and the long list of a material's fields comes last."""
    return 0 if kind is Transform else 1 if is_own(kind) else 3 if kind is Material else 2


def _listed(holder: Any) -> list[str]:
    """An object's fields. A component's own come before those that it inherits: a `Text`'s words, then its place."""
    names = fields_in(holder)
    if isinstance(holder, Component):
        bases = [schema_of(base) for base in type(holder).__mro__ if issubclass(base, Component)]
        names.sort(key=lambda name: sum(name in schema for schema in bases[1:]))
    return names


def _plain(docstring: str) -> str:
    return " ".join(docstring.replace("`", "").split())


def _about(place: Place) -> str:
    """What the docstrings of a component's class and its bases say of a field, under "Attributes"."""
    entry = re.compile(rf"^( +){re.escape(str(place.path[0]))}: (.*(?:\n\1 .*)*)", re.MULTILINE)
    found = (entry.search(base.__doc__ or "") for base in place.kind.__mro__)
    return next((_plain(each[2]) for each in found if each), "")


def _has_parts(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return bool(value.ndim and value.size)
    return bool(fields_in(value)) or (isinstance(value, _CONTAINERS) and len(value) > 0)


def _contents(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return summary(value)
    return type(value).__name__ + ("" if fields_in(value) else f" of {len(value):,}")
