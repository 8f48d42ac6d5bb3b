"""The row of tools over the picture."""

from __future__ import annotations

from collections.abc import Callable

from imgui_bundle import imgui

from tain.inspector.gizmo import TOOLS
from tain.inspector.key_help import draw_key_help
from tain.inspector.lettering import Lettering
from tain.inspector.outlines import SORTS
from tain.inspector.stage import Stage
from tain.inspector.theme import CHIP, CHOSEN, LIT, MARGIN, packed
from tain.playing.loop import Loop

_HELP_WIDTH = 380  # points
_STEP_UNITS = {"Move": ("%g m", 0.01), "Turn": ("%g°", 1), "Scale": ("%g", 0.01)}


class Toolbar:
    """Wraps where the window is narrow. `shows_panels` is its switch for the tree and the fields."""

    def __init__(self, loop: Loop, stage: Stage, lettering: Lettering) -> None:
        self._loop, self._stage, self._lettering = loop, stage, lettering
        self._width = self._used = 0.0
        self.shows_panels = True

    def draw(self, width: float) -> None:
        """Fill the current window, with rows of at most this many points."""
        loop, stage, gizmo = self._loop, self._stage, self._stage.gizmo
        self._width, self._used = width, 0
        for number, tool in enumerate(TOOLS, 1):
            if self._button(tool, gizmo.tool == tool, f"Key {number}", gap=2):
                gizmo.tool = tool
        gizmo.local ^= self._button("Local", gizmo.local, "Use the entity's own axes, and not the world's")
        gizmo.snaps ^= self._button("Snap", gizmo.snaps, "Go by steps. Holding Ctrl does the opposite")
        self._make_room(58, gap=2)
        imgui.set_next_item_width(58)
        unit, speed = _STEP_UNITS[gizmo.tool]
        flags = imgui.SliderFlags_.always_clamp
        changed, step = imgui.drag_float("##step", gizmo.steps[gizmo.tool], speed, 0.001, 1000, unit, flags)
        if changed:
            gizmo.steps[gizmo.tool] = round(step, 3)
        if self._button("Free camera", stage.camera is not None, "Key C. The game's own stays where it is"):
            stage.switch_camera()
        self._menu("Outlines", self._outlines)
        loop.paused ^= self._button("Pause", loop.paused, "F6. F7 takes one step, and F8 rewinds")
        self.shows_panels ^= self._button("Panels", self.shows_panels, "Key H. Hide them to see what is behind")
        self._menu("?", lambda: draw_key_help(self._lettering, _HELP_WIDTH), _HELP_WIDTH)

    def _button(self, words: str, is_on: bool, about: str = "", gap: float = 8) -> bool:
        self._make_room(imgui.calc_text_size(words).x + 2 * imgui.get_style().frame_padding.x, gap)
        imgui.push_style_color(imgui.Col_.button, packed(CHOSEN if is_on else CHIP))
        imgui.push_style_color(imgui.Col_.button_hovered, packed(CHOSEN if is_on else LIT))
        clicked = imgui.button(words)
        imgui.pop_style_color(2)
        if about:
            self._lettering.tooltip(about)
        return clicked

    def _make_room(self, width: float, gap: float) -> None:
        if self._used and self._used + gap + width <= self._width:
            imgui.same_line(0, gap)
            self._used += gap + width
        else:
            self._used = width

    def _menu(self, words: str, fill: Callable[[], None], width: float = 100) -> None:
        if self._button(words, imgui.is_popup_open(words)):
            imgui.open_popup(words)
        if imgui.is_popup_open(words):
            left = min(imgui.get_item_rect_min().x, imgui.get_io().display_size.x - width - 3 * MARGIN)
            imgui.set_next_window_pos((max(left, 0), imgui.get_item_rect_max().y + 1.5 * MARGIN))
        if imgui.begin_popup(words):
            fill()
            imgui.end_popup()

    def _outlines(self) -> None:
        for sort in SORTS:
            if imgui.checkbox(sort, sort in self._stage.outlined)[0]:
                self._stage.outlined ^= {sort}
