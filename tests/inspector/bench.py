"""An inspector over a level, with real GL and no window."""

import textwrap

import numpy as np
from imgui_bundle import imgui

from tain import LiveLevel, Loop, Renderer
from tain.inspector.field_panel import FieldPanel
from tain.inspector.inspector import Inspector

HEADER = "from dataclasses import dataclass, field\nfrom enum import Enum\nfrom typing import *\nfrom tain import *\n"


class Bench:
    """Places are in points. The game is paused unless a test says otherwise."""

    def __init__(self, path, size=(480, 300), ratio=1, record=None):
        self.path = path
        self.live = LiveLevel(path)
        assert self.live.error is None, self.live.error.traceback
        self.world, self.loop = self.live.world, Loop(self.live, record=record)
        self.loop.paused, self.world.input.window_size = True, size
        self.renderer = Renderer((round(size[0] * ratio), round(size[1] * ratio)), quality="software")
        self.renderer.pixel_ratio = ratio
        self.inspector = Inspector(self.loop, self.renderer)
        self.input, self.stage, self.changes = self.inspector.input, self.inspector.stage, self.inspector.changes
        self.rows = {}
        self._note_rows()
        self.inspector.open()
        self.frames(2)

    @classmethod
    def of(cls, folder, source, **options):
        path = folder / "level.py"
        path.write_text(HEADER + textwrap.dedent(source), encoding="utf-8")
        return cls(path, **options)

    def _note_rows(self):
        """Keep where each field's control is drawn, so that tests can point at it."""
        panel = self.inspector.panels.fields

        def row(place, name, value, spec):
            at, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
            left = imgui.get_window_pos().x + panel._column
            self.rows[(place.kind.__name__, *place.path)] = left, at.x + width, at.y + imgui.get_frame_height() / 2
            FieldPanel._row(panel, place, name, value, spec)

        panel._row = row

    def close(self):
        self.inspector.destroy()
        self.renderer.close()
        self.live.close()

    def frames(self, count=1):
        for _ in range(count):
            self.loop.advance(0 if self.inspector.holds_game else 1 / 60)
            self.renderer.draw(self.world, self.loop.poses)
            self.inspector.draw(0.2)  # long enough for no two clicks to be a double one

    def picture(self):
        self.frames()
        return self.renderer.read().astype(int)

    def key(self, *keys):
        for act in (self.input.press, self.input.release):
            for key in keys:
                act(key)
            self.frames()

    def point(self, x, y):
        self.input.move_mouse(x, y)
        self.frames()

    def click(self, x, y, button="mouse_left"):
        self.point(x, y)
        self.key(button)

    def drag(self, start, *stops, button="mouse_left"):
        self.point(*start)
        self.input.press(button)
        self.frames()
        for stop in stops:
            self.point(*stop)
        self.input.release(button)
        self.frames()

    def select(self, entity):
        self.stage.selected = self.world.entity(entity)
        self.frames(2)

    def control(self, *row, share=0.5):
        left, right, y = self.rows[row]
        return left + (right - left) * share, y

    def enter(self, text, *row, share=0.5):
        """Click a field's control, and type over what it has."""
        self.click(*self.control(*row, share=share))
        self.frames()
        self.key("ctrl", "a")
        self.input.type(text) if text else self.key("backspace")
        self.frames()
        self.key("enter")

    def seen_at(self, point):
        viewport = self.stage.viewport
        return viewport.on_screen(viewport.shot.lens.matrix @ np.append(point, 1))
