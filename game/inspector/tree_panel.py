"""The search box, and the tree of entities under it."""

from __future__ import annotations

from collections.abc import Set

import numpy as np
from imgui_bundle import imgui

from tain.components.transform import Hidden
from tain.core.entity import Entity
from tain.core.world import World
from tain.inspector.caches import cached
from tain.inspector.lettering import Lettering
from tain.inspector.theme import CHANGED, CHIP, CHOSEN, DIM, INK, packed
from tain.inspector.tree import EntityTree, title_of

_INDENT, _ARROW = 12, 16  # points
_MOST_INDENTS = 8


class TreePanel:
    """Remembers the search, and what is unfolded."""

    def __init__(self, lettering: Lettering) -> None:
        self._lettering = lettering
        self._search = ""
        self._unfolded: set[int] = set()
        self._revealing: Entity | None = None
        self._changed: Set[Entity] = frozenset()
        self.wants_focus = False
        self.double_clicked = False

    def reveal(self, world: World, entity: Entity) -> None:
        """Unfold and scroll to an entity."""
        self._unfolded.update(world.lineage(entity)[1:])
        self._revealing = entity

    def draw(self, world: World, selected: Entity | None, changed: Set[Entity]) -> Entity | None:
        """Returns the entity that has been chosen in it, if one has. Those that are `changed` stand out."""
        self._changed = changed
        if self.wants_focus:
            self.wants_focus = False
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        _, self._search = imgui.input_text_with_hint("##search", "Name, component or id", self._search)
        entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter)
        tree = cached(world, EntityTree).update(self._search, self._unfolded)
        chosen = Entity(tree.lines[0]) if entered and len(tree.lines) else self._stepped_to(tree, selected)
        self._revealing = chosen or self._revealing
        self.double_clicked = False
        if imgui.begin_child("lines", (0, -imgui.get_text_line_height_with_spacing())):
            chosen = self._lines(world, tree, selected) or chosen
        imgui.end_child()
        total = f"{tree.count:,} {'entity' if tree.count == 1 else 'entities'}"
        imgui.text_disabled(f"{len(tree.lines):,} of {total}" if self._search.strip() else total)
        return chosen

    def _stepped_to(self, tree: EntityTree, selected: Entity | None) -> Entity | None:
        step = imgui.is_key_pressed(imgui.Key.down_arrow) - imgui.is_key_pressed(imgui.Key.up_arrow)
        if not (step and len(tree.lines)) or imgui.is_any_item_active():
            return None
        place = next(iter(np.flatnonzero(tree.lines == selected)), -step)
        return Entity(tree.lines[np.clip(place + step, 0, len(tree.lines) - 1)])

    def _lines(self, world: World, tree: EntityTree, selected: Entity | None) -> Entity | None:
        pitch, chosen = imgui.get_text_line_height_with_spacing(), None
        if self._revealing is not None:
            for place in np.flatnonzero(tree.lines == self._revealing).tolist():
                if not 0 <= place * pitch - imgui.get_scroll_y() <= imgui.get_window_height() - pitch:
                    imgui.set_scroll_y(place * pitch - imgui.get_window_height() / 2)
            self._revealing = None
        clipper = imgui.ListClipper()
        clipper.begin(len(tree.lines), pitch)
        while clipper.step():
            for place in range(clipper.display_start, clipper.display_end):
                entity = Entity(tree.lines[place])
                if self._line(world, tree, entity, int(tree.depths[place]), entity == selected):
                    chosen = entity
        return chosen

    def _line(self, world: World, tree: EntityTree, entity: Entity, depth: int, is_selected: bool) -> bool:
        at, right = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        imgui.push_style_color(imgui.Col_.header_hovered, packed(CHOSEN if is_selected else CHIP))
        clicked, _ = imgui.selectable(f"##{entity}", is_selected)
        imgui.pop_style_color()
        left, middle = at.x + _INDENT * min(depth, _MOST_INDENTS), at.y + imgui.get_text_line_height() / 2
        on_arrow = tree.has_children(entity) and imgui.get_mouse_pos().x < left + _ARROW
        self.double_clicked |= imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0) and not on_arrow
        canvas = imgui.get_window_draw_list()
        if tree.has_children(entity):
            corners = [(-4, -2), (4, -2), (0, 3)] if entity in self._unfolded else [(-2, -4), (3, 0), (-2, 4)]
            first, second, third = (imgui.ImVec2(left + 7 + x, middle + y) for x, y in corners)
            canvas.add_triangle_filled(first, second, third, packed(DIM))
        number_at = at.x + right - imgui.calc_text_size(str(entity)).x - 4
        canvas.add_text((number_at, at.y), packed(DIM, 0.6), str(entity))
        imgui.push_clip_rect((at.x, at.y - 2), (number_at - 4, middle * 2 - at.y + 2), True)
        plain = world.name(entity) and not world.has(entity, Hidden)
        color = CHANGED if entity in self._changed else INK if plain or is_selected else DIM
        title = self._lettering.shortened(title_of(world, entity), number_at - 4 - left - _ARROW)
        self._lettering.paint(left + _ARROW, at.y, title, color)
        imgui.pop_clip_rect()
        if clicked and on_arrow:
            self._unfolded ^= {entity}
        return clicked and not on_arrow
