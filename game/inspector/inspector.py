"""The inspector as a whole: its place in a frame, and its shortcuts."""

from __future__ import annotations

from collections.abc import Sequence

import esper
from imgui_bundle import imgui

from tain.core.input import Clipboard
from tain.inspector.backend import Backend
from tain.inspector.caches import drop_caches
from tain.inspector.changes import Report, ValueChanges
from tain.inspector.feed import InputFeed
from tain.inspector.lettering import Lettering
from tain.inspector.panels import Panels
from tain.inspector.stage import Stage
from tain.inspector.theme import apply_theme
from tain.playing.loop import Loop
from tain.systems.interface.sprites import Sprite
from tain.systems.render.frame import Frame
from tain.systems.render.passes.overlay import draw_sprites
from tain.systems.render.renderer import Renderer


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
        self.input = InputFeed(self._backend.io, lettering.prepare)
        self.changes = ValueChanges(loop)
        self.stage = Stage(self._world, self.changes, self.input)
        self.free_area = (0.0, 0.0, 0.0)
        self.panels = Panels(loop, self.stage, self.changes, lettering)
        self._frame: Frame | None = None
        self._sprites: Sequence[Sprite] = ()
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
            self.panels.tree.reveal(self._world, stage.selected)
        self._shortcuts()
        self.free_area = self.panels.draw(clear_below)
        if stage.selected != before:
            self.changes.report = Report()
        self._was_busy = imgui.is_any_item_active() or imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
        if not (imgui.is_any_item_active() or stage.gizmo.dragging):
            self.changes.end_gesture()
        self._backend.finish(frame, lines)
        draw_sprites(frame, self._sprites)
        self.changes.finish()

    def _shortcuts(self) -> None:
        if self.stage.gizmo.dragging:
            return
        toolbar = self.panels.toolbar
        if imgui.get_io().key_ctrl:
            if imgui.is_key_pressed(imgui.Key.s, False):
                imgui.internal.clear_active_id()  # which takes what has been typed so far
                self.changes.keep()
            if imgui.is_key_pressed(imgui.Key.z, False) and not self.is_typing:
                self.changes.undo()
            self.panels.tree.wants_focus |= imgui.is_key_pressed(imgui.Key.f, False)
            toolbar.shows_panels |= any(imgui.is_key_pressed(key, False) for key in (imgui.Key.s, imgui.Key.f))
        elif imgui.is_key_pressed(imgui.Key.h, False) and not self.is_typing:
            toolbar.shows_panels ^= True
        if imgui.is_key_pressed(imgui.Key.escape, False):
            if self._was_busy:
                imgui.internal.close_popups_except_modals()
            else:
                self.stage.selected = None
