"""What the mouse and the keys do in the picture: selecting, dragging the gizmo, and moving the free camera."""

from __future__ import annotations

import math

import numpy as np
from imgui_bundle import imgui

from tain.components.transform import Transform
from tain.core.entity import Entity
from tain.core.input import Input
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.core.world import World
from tain.inspector.changes import Place, ValueChanges
from tain.inspector.free_camera import FreeCamera
from tain.inspector.gizmo import TOOLS, Gizmo
from tain.inspector.lines import quads_of
from tain.inspector.outlines import SORTS, Outlines
from tain.inspector.selecting import entities_at, widgets_at
from tain.inspector.theme import SELECTED, packed
from tain.inspector.viewport import Point, Viewport
from tain.systems.interface.box import Box
from tain.systems.interface.layout import layout
from tain.systems.raycast.rays import family, raycast
from tain.systems.render.frame import Frame

_LEFT, _RIGHT, _MIDDLE = range(3)
_CLICK = 4  # points by which the pointer may move in a click
_USUAL_DISTANCE = 8  # metres to the pivot, where only sky is ahead
_HURRY = 4


class Stage:
    """`camera` is the free one, while the picture is drawn with that."""

    def __init__(self, world: World, changes: ValueChanges, keys: Input) -> None:
        self._world, self._changes, self._keys = world, changes, keys
        self.selected: Entity | None = None
        self.camera: FreeCamera | None = None
        self.gizmo = Gizmo()
        self.outlined = set(SORTS)
        self._viewports: list[Viewport] = []
        self._button: int | None = None  # that went down in the picture, and is still held
        self._travelled, self._is_drawn = 0.0, False
        self._last_click: Point = (math.inf, math.inf)

    @property
    def viewport(self) -> Viewport:
        """The largest picture of this frame, which has the outlines and the gizmo."""
        return self._viewports[0]

    def begin(self, frame: Frame) -> Array:
        """Take up a frame, and return the quads of its outlines."""
        self._viewports = [Viewport(frame, shot) for shot in frame.shots]
        if not self._world.alive(self.selected):
            self.selected = None
        self._is_drawn = frame.world is self._world
        if not self._is_drawn:  # a fault has left the picture blank, and only the panels can help
            return quads_of([], self.viewport)
        self._outline_widget()
        return quads_of(self._outlines(self.viewport).strokes(self.outlined), self.viewport)

    def interact(self, seconds: float) -> None:
        """Act on the input that no panel has taken."""
        io = imgui.get_io()
        if not self._is_drawn:
            return self.gizmo.let_go()
        self._drag_gizmo()
        if self.gizmo.dragging:
            self._button = None
            return
        if not imgui.is_window_hovered(imgui.HoveredFlags_.any_window) and not _has_popup():
            self._button = next((each for each in range(3) if imgui.is_mouse_clicked(each)), self._button)
            if io.mouse_wheel:
                self._free().zoom(io.mouse_wheel)
        self._follow_button(io)
        if not (io.want_text_input or io.key_ctrl):
            self._follow_keys(min(seconds, 0.1))

    def rest(self) -> None:
        """End any drag, and let go of the last frame."""
        self.gizmo.let_go()
        self._button, self._viewports = None, []

    def switch_camera(self) -> None:
        """From the game's camera to a free one that starts where that is, or back."""
        self.camera = None if self.camera else self._free()

    def show_selection(self) -> None:
        """Bring the free camera to it."""
        transform = None if self.selected is None else self._world.try_get(self.selected, Transform)
        if self.selected is not None and transform is not None and self._is_drawn:
            centre, edges = self._outlines(self.viewport).bounds(self.selected) or (transform.world_position, np.eye(3))
            self._free().show(Vec3(*map(float, centre)), max(float(np.linalg.norm(edges)), 0.01))

    def _outlines(self, viewport: Viewport) -> Outlines:
        return Outlines(self._world, viewport, self.selected)

    def _widgets(self) -> list[Box]:
        width, height = imgui.get_io().display_size
        return layout(self._world, (width, height))

    def _outline_widget(self) -> None:
        if self.selected is not None and (box := next((b for b in self._widgets() if b.entity == self.selected), None)):
            corners = (box.left - 3, box.top - 3), (box.left + box.width + 3, box.top + box.height + 3)
            imgui.get_background_draw_list().add_rect(*corners, packed(SELECTED), rounding=4, thickness=1.8)

    def _free(self) -> FreeCamera:
        if self.camera is None:
            viewport = self.viewport
            origin, direction = viewport.ray(tuple(viewport.corner + viewport.size / 2))
            hit = raycast(self._world, origin, direction, ignore=family(self._world, viewport.shot.camera.hides))
            self.camera = FreeCamera(viewport, hit.distance if hit else _USUAL_DISTANCE)
        return self.camera

    def _drag_gizmo(self) -> None:
        entity, gizmo = self.selected, self.gizmo
        if entity is None or not self._world.has(entity, Transform) or entity == self.viewport.shot.entity:
            gizmo.let_go()
        elif (value := gizmo.draw(self._world, entity, self.viewport)) is not None:
            self._changes.set(Place(entity, Transform, (TOOLS[gizmo.tool],)), value)

    def _follow_button(self, io: imgui.IO) -> None:
        if self._button is None:
            self._travelled = 0
            return
        right, down = (0, 0) if imgui.is_mouse_clicked(self._button) else io.mouse_delta
        self._travelled += math.hypot(right, down)
        if self._travelled > _CLICK:
            if self._button == _MIDDLE or (self._button == _LEFT and io.key_shift):
                self._free().pan(right / io.display_size.y, down / io.display_size.y)
            else:
                (self._free().look if self._button == _RIGHT else self._free().orbit)(right, down)
        if not imgui.is_mouse_down(self._button):
            if self._button == _LEFT and self._travelled <= _CLICK:
                self._select_at((io.mouse_pos.x, io.mouse_pos.y))
            self._button, self._travelled = None, 0

    def _select_at(self, point: Point) -> None:
        """Another click at the same place goes on to the next thing that it may mean."""
        found: list[Entity] = []
        for viewport in self._viewports:
            if viewport.covers(point):
                markers = self._outlines(viewport).markers(self.outlined) if viewport is self.viewport else []
                found = entities_at(self._world, viewport, point, markers)
        found = list(dict.fromkeys(widgets_at(self._widgets(), point) + found))
        is_again = math.dist(point, self._last_click) <= _CLICK and self.selected in found
        place = found.index(self.selected) + 1 if is_again and self.selected is not None else 0
        self.selected, self._last_click = found[place % len(found)] if found else None, point

    def _follow_keys(self, seconds: float) -> None:
        keys = self._keys
        way = keys.axis("a", "d"), keys.axis("q", "e"), keys.axis("s", "w")
        if any(way):
            self._free().fly(*(each * seconds * (_HURRY if keys.held("shift") else 1) for each in way))
        for key, tool in zip((imgui.Key["_1"], imgui.Key["_2"], imgui.Key["_3"]), TOOLS, strict=True):
            if imgui.is_key_pressed(key, False):
                self.gizmo.tool = tool
        if imgui.is_key_pressed(imgui.Key.f, False):
            self.show_selection()
        if imgui.is_key_pressed(imgui.Key.c, False):
            self.switch_camera()


def _has_popup() -> bool:
    return imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
