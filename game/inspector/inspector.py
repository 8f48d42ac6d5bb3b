"""The inspector as a whole: its place in a frame, and the layout of its panels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import esper
from imgui_bundle import imgui

from tain.core.input import Clipboard
from tain.inspector.backend import Backend
from tain.inspector.caches import drop_caches
from tain.inspector.changes import Changes
from tain.inspector.feed import Feed
from tain.inspector.field_panel import FieldPanel
from tain.inspector.lettering import Lettering
from tain.inspector.stage import Stage
from tain.inspector.theme import ALARM, CHANGED, CHOSEN, DIM, GOOD, MARGIN, apply_theme, packed
from tain.inspector.toolbar import Toolbar
from tain.inspector.tree_panel import TreePanel
from tain.playing.loop import Loop
from tain.systems.interface.sprites import Sprite
from tain.systems.render.frame import Frame
from tain.systems.render.passes.overlay import draw_sprites
from tain.systems.render.renderer import Renderer

_TREE_WIDTH, _FIELDS_WIDTH = 220, 330  # points
_WIDE = 1000  # points, below which the tree goes above the fields
_PANEL = imgui.WindowFlags_.no_title_bar | imgui.WindowFlags_.no_move | imgui.WindowFlags_.no_scrollbar
_PANEL |= imgui.WindowFlags_.no_focus_on_appearing | imgui.WindowFlags_.no_scroll_with_mouse


class Inspector(esper.Processor):
    """While it is open it is the renderer's first pass, and its `draw` must follow each of the renderer's.

    Attributes:
        input: What to give the keyboard and the mouse to, in place of the world's.
        free_area: The left, top and right, in points, of the picture between its panels.
    """

    name = "inspector"

    def __init__(self, loop: Loop, renderer: Renderer) -> None:
        self._world, self._renderer = loop.live.world, renderer
        self._backend = Backend()
        self._lettering = lettering = Lettering(self._backend)
        apply_theme()
        self.input = Feed(self._backend.io, lettering.prepare)
        self.changes = Changes(loop)
        self.stage = Stage(self._world, self.changes, self.input)
        self.free_area = (0.0, 0.0, 0.0)
        self._tree, self._fields = TreePanel(lettering), FieldPanel(self._world, self.changes, lettering)
        self._toolbar = Toolbar(loop, self.stage, lettering)
        self._frame: Frame | None = None
        self._sprites: Sequence[Sprite] = ()
        self._footer_height = 0.0
        self._was_busy = False
        self._live, self._level = loop.live, loop.live.path

    @property
    def is_typing(self) -> bool:
        """Whether a box takes the keys."""
        return self._backend.io.want_text_input

    @property
    def holds_game(self) -> bool:
        """Whether time should stand still, so that what is dragged does not fall or walk out of the hand."""
        return self.stage.gizmo.dragging

    def use_clipboard(self, clipboard: Clipboard) -> None:
        """Cut and paste through the window's."""
        self._backend.use_clipboard(clipboard.read, clipboard.write)

    def open(self) -> None:
        """Join the renderer. The selection and the free camera are as they were left."""
        self._renderer.passes.insert(0, self)

    def close(self) -> None:
        """Leave the renderer."""
        self._renderer.passes.remove(self)
        self._backend.drop_input()
        self.stage.rest()
        self._frame, self._sprites = None, ()
        drop_caches(self._world)

    def destroy(self) -> None:
        """Free what ImGui holds."""
        self._backend.close()

    def process(self, frame: Frame) -> None:
        """Lend the frame the free camera, and hold back the engine's other panels, which go on top."""
        camera = self.stage.camera if self._level == self._live.path else None
        frame.stand_in = camera.placed if camera else None
        self._frame, self._sprites, frame.overlay = frame, frame.overlay, ()

    def draw(self, seconds: float, clear_below: float = 0) -> None:
        """Draw over the frame that has just been drawn, leaving some points free at the bottom, and act on input."""
        frame, stage = self._frame, self.stage
        assert frame is not None
        if self._level != self._live.path:
            self._level, stage.selected, stage.camera = self._live.path, None, None
        self.changes.follow()
        self._lettering.load_fonts()
        self._backend.new_frame(frame, seconds)
        lines = stage.begin(frame)
        before = stage.selected
        stage.interact(seconds)
        if stage.selected not in (before, None):
            self._tree.reveal(self._world, stage.selected)
        self._shortcuts()
        self._panels(clear_below)
        self._was_busy = imgui.is_any_item_active() or imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
        if not (imgui.is_any_item_active() or stage.gizmo.dragging):
            self.changes.end_gesture()
        self._backend.finish(frame, lines)
        draw_sprites(frame, self._sprites)
        self.changes.finish()

    def _shortcuts(self) -> None:
        if self.stage.gizmo.dragging:
            return
        if imgui.get_io().key_ctrl:
            if imgui.is_key_pressed(imgui.Key.s, False):
                imgui.internal.clear_active_id()  # which takes what has been typed so far
                self.changes.keep()
            if imgui.is_key_pressed(imgui.Key.z, False) and not self.is_typing:
                self.changes.undo()
            self._tree.wants_focus |= imgui.is_key_pressed(imgui.Key.f, False)
        if imgui.is_key_pressed(imgui.Key.escape, False):
            if self._was_busy:
                imgui.internal.close_popups_except_modals()
            else:
                self.stage.selected = None

    def _panels(self, clear_below: float) -> None:
        width, height = imgui.get_io().display_size
        height, right = max(height - clear_below - 2 * MARGIN, 60), width - MARGIN
        if width >= _WIDE:
            with _panel("tree", (MARGIN, MARGIN), (_TREE_WIDTH, height), widest=width / 3):
                left = MARGIN + imgui.get_window_width()
                self._tree_panel()
            with _panel("fields", (right, MARGIN), (_FIELDS_WIDTH, height), 1, widest=width / 2.5):
                right -= imgui.get_window_width()
                self._field_panel()
        else:
            column, upper = min(_FIELDS_WIDTH, max(width * 0.42, 120)), round(height * 0.34)
            with _panel("upper", (right, MARGIN), (column, upper), 1):
                self._tree_panel()
            with _panel("lower", (right, 2 * MARGIN + upper), (column, height - upper - MARGIN), 1):
                self._field_panel()
            left, right = 0, right - column
        imgui.set_next_window_pos(((left + right) / 2, MARGIN), pivot=(0.5, 0))
        imgui.begin("tools", flags=_PANEL | imgui.WindowFlags_.always_auto_resize)
        self._toolbar.draw(right - left - 2 * (MARGIN + imgui.get_style().window_padding.x))
        self.free_area = left, MARGIN + imgui.get_window_height(), right
        imgui.end()

    def _tree_panel(self) -> None:
        self.stage.selected = self._tree.draw(self._world, self.stage.selected) or self.stage.selected
        if self._tree.double_clicked:
            self.stage.show_selection()

    def _field_panel(self) -> None:
        if imgui.begin_child("entity", (0, -self._footer_height)):
            if self.stage.selected is not None and self._world.alive(self.stage.selected):
                self._fields.draw(self.stage.selected)
            else:
                self._lettering.paragraph("Click something in the picture, or choose it in the tree.", DIM)
        imgui.end_child()
        top = imgui.get_cursor_pos_y()
        self._footer()
        self._footer_height = imgui.get_cursor_pos_y() - top

    def _footer(self) -> None:
        changes, count = self.changes, len(self.changes.unkept)
        imgui.separator()
        if changes.report.text:
            self._lettering.paragraph(changes.report.text, ALARM if changes.report.failed else GOOD)
        imgui.begin_disabled(not count)
        imgui.push_style_color(imgui.Col_.button, packed(CHOSEN))
        if imgui.button("Keep", (64, 0)):
            changes.keep()
        imgui.pop_style_color()
        imgui.end_disabled()
        if not changes.report.text:  # which it would cover
            self._lettering.tooltip("Ctrl+S. Write the changed fields into the script")
        imgui.same_line()
        imgui.begin_disabled(not changes.can_undo)
        if imgui.button("Undo", (64, 0)):
            changes.undo()
        imgui.end_disabled()
        if not changes.report.text:
            self._lettering.tooltip("Ctrl+Z. Take back the last change, or the last Keep")
        if count:
            imgui.same_line()
            self._lettering.label(f"{count} changed", CHANGED)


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
