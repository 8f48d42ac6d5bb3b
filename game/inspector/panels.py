"""Where the tree, the fields and the tools lie in the window."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from imgui_bundle import imgui

from tain.inspector.changes import ValueChanges
from tain.inspector.field_panel import FieldPanel
from tain.inspector.footer import draw_footer
from tain.inspector.key_help import draw_key_help
from tain.inspector.lettering import Lettering
from tain.inspector.stage import Stage
from tain.inspector.theme import MARGIN
from tain.inspector.toolbar import Toolbar
from tain.inspector.tree_panel import TreePanel
from tain.playing.loop import Loop

_TREE_WIDTH, _FIELDS_WIDTH = 220, 330  # points
_WIDE = 1000  # points, below which the tree goes above the fields
_PANEL = imgui.WindowFlags_.no_title_bar | imgui.WindowFlags_.no_move | imgui.WindowFlags_.no_scrollbar
_PANEL |= imgui.WindowFlags_.no_focus_on_appearing | imgui.WindowFlags_.no_scroll_with_mouse


class Panels:
    """All that the inspector draws in windows of ImGui's."""

    def __init__(self, loop: Loop, stage: Stage, changes: ValueChanges, lettering: Lettering) -> None:
        self._world, self._stage, self._changes, self._lettering = loop.world, stage, changes, lettering
        self.tree, self.fields = TreePanel(lettering), FieldPanel(loop.world, changes, lettering)
        self.toolbar = Toolbar(loop, stage, lettering)
        self._footer_height = 0.0

    def draw(self, clear_below: float) -> tuple[float, float, float]:
        """Leave some points free at the bottom. Returns the left, top and right of the picture between them."""
        width, height = imgui.get_io().display_size
        left, right = 0.0, width
        if self.toolbar.shows_panels:
            height = max(height - clear_below - 2 * MARGIN, 60)
            left, right = (self._at_both_sides if width >= _WIDE else self._stacked)(width, height)
        imgui.set_next_window_pos(((left + right) / 2, MARGIN), pivot=(0.5, 0))
        imgui.begin("tools", flags=_PANEL | imgui.WindowFlags_.always_auto_resize)
        self.toolbar.draw(right - left - 2 * (MARGIN + imgui.get_style().window_padding.x))
        top = MARGIN + imgui.get_window_height()
        imgui.end()
        return left, top, right

    def _at_both_sides(self, width: float, height: float) -> tuple[float, float]:
        with _panel("tree", (MARGIN, MARGIN), (_TREE_WIDTH, height), widest=width / 3):
            left = MARGIN + imgui.get_window_width()
            self._tree()
        with _panel("fields", (width - MARGIN, MARGIN), (_FIELDS_WIDTH, height), 1, widest=width / 2.5):
            right = width - MARGIN - imgui.get_window_width()
            self._fields()
        return left, right

    def _stacked(self, width: float, height: float) -> tuple[float, float]:
        right, column, upper = width - MARGIN, min(_FIELDS_WIDTH, max(width * 0.42, 120)), round(height * 0.34)
        with _panel("upper", (right, MARGIN), (column, upper), 1):
            self._tree()
        with _panel("lower", (right, 2 * MARGIN + upper), (column, height - upper - MARGIN), 1):
            self._fields()
        return 0, right - column

    def _tree(self) -> None:
        stage, changed = self._stage, {place.entity for place in self._changes.unkept}
        stage.selected = self.tree.draw(self._world, stage.selected, changed) or stage.selected
        if self.tree.double_clicked:
            stage.show_selection()

    def _fields(self) -> None:
        if imgui.begin_child("entity", (0, -self._footer_height)):
            if self._stage.selected is not None and self._world.alive(self._stage.selected):
                self.fields.draw(self._stage.selected)
            else:
                self._lettering.paragraph("Click something in the picture or the tree, change it, and press Keep.")
                imgui.dummy((0, MARGIN))
                draw_key_help(self._lettering)
        imgui.end_child()
        top = imgui.get_cursor_pos_y()
        draw_footer(self._changes, self._lettering)
        self._footer_height = imgui.get_cursor_pos_y() - top


@contextmanager
def _panel(
    name: str, corner: tuple[float, float], size: tuple[float, float], side: int = 0, widest: float | None = None
) -> Iterator[None]:
    """`corner` is its top left, or for `side` 1 its top right. With `widest`, its edge can be dragged."""
    imgui.set_next_window_pos(corner, pivot=(side, 0))
    imgui.set_next_window_size(size, imgui.Cond_.once if widest else imgui.Cond_.always)
    if widest:
        imgui.set_next_window_size_constraints((160, size[1]), (widest, size[1]))
    imgui.begin(name, flags=_PANEL | (0 if widest else imgui.WindowFlags_.no_resize))
    yield
    imgui.end()
