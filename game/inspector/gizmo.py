"""The handles that move, turn and scale the selection. ImGuizmo draws them, and sees no scale and no large number."""

from __future__ import annotations

import numpy as np
from imgui_bundle import imgui, imguizmo

from tain.components.transform import Transform
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.core.world import World
from tain.inspector.backend import recolor
from tain.inspector.dragging import Drag
from tain.inspector.theme import AXES
from tain.inspector.viewport import Viewport

handles = imguizmo.im_guizmo

TOOLS = {"Move": "position", "Turn": "rotation", "Scale": "scale"}
"""Each tool, and the field that it sets."""
_OPERATIONS = {"Move": handles.OPERATION.translate, "Turn": handles.OPERATION.rotate, "Scale": handles.OPERATION.scale}
LENGTH = 80  # points from the middle to the tip of an arrow
_COLORS = {(170, 0, 0): AXES[0], (0, 170, 0): AXES[1], (0, 0, 170): AXES[2]}  # its own are dark, and cannot be set
_NUDGE = 1e-3  # as a share of the distance to the gizmo, which is less than a point
_DEPTHS = (0.02, 50)  # of the near and far planes, as shares of the distance to the gizmo


class Gizmo:
    """`steps` are each tool's, in metres, degrees and times the mesh's size."""

    def __init__(self) -> None:
        self.tool, self.local, self.snaps = "Move", False, False
        self.steps = {"Move": 0.25, "Turn": 15.0, "Scale": 0.25}
        style = handles.get_style()
        style.translation_line_arrow_size, style.rotation_line_thickness, style.rotation_outer_line_thickness = 8, 3, 2
        self._drag: Drag | None = None
        self._axes: Array = np.eye(3)
        self._pressed_at: tuple[float, ...] = ()
        self._has_moved = False

    @property
    def dragging(self) -> bool:
        """Whether a handle is held."""
        return self._drag is not None

    def let_go(self) -> None:
        """End any drag."""
        handles.enable(False)
        self._drag = None

    def draw(self, world: World, entity: Entity, viewport: Viewport) -> Vec3 | None:
        """Returns the new value of the tool's field, while it is dragged."""
        drag = self._drag or Drag(world, entity, self.local or self.tool == "Scale")
        if self._drag is None:
            self._axes, self._pressed_at, self._has_moved = drag.axes, tuple(imgui.get_mouse_pos()), False
        drawn_at = viewport.matrices[:, 3, world.record(entity).row]
        place = np.array(world.get(entity, Transform).world_position) if self._drag else drawn_at
        is_flipped = imgui.get_io().key_ctrl
        step = self.steps[self.tool] if self.snaps != is_flipped else None
        result = self._manipulate(viewport, drag.origin, place, step)
        was_held = self.dragging  # the last move comes with the release
        self._drag = drag if handles.is_using() else None
        self._has_moved |= tuple(imgui.get_mouse_pos()) != self._pressed_at
        if not (was_held and self._has_moved and np.isfinite(result).all()):
            return None
        if self.tool == "Move":
            return drag.moved_to(result[:3, 3] + drag.origin, step)
        if self.tool == "Scale":
            return drag.scaled_by(np.linalg.norm(result[:3, :3], axis=0), step)
        self._axes = result[:3, :3]
        return drag.turned_to(self._axes, step)

    def _manipulate(self, viewport: Viewport, origin: Array, place: Array, step: float | None) -> Array:
        """The gizmo's matrix after this frame's input, counted from `origin`."""
        model, camera = np.eye(4), viewport.placement.copy()
        model[:3, :3], model[:3, 3] = self._axes, place - origin
        camera[:3, 3] -= origin
        distance = max(float(np.linalg.norm(camera[:3, 3])), 1e-3)
        near, far = np.multiply(_DEPTHS, distance)
        if self.tool == "Scale":  # it cannot find a handle from an eye that is just level with the handle's foot
            eye, least = camera[:3, 3] @ self._axes, _NUDGE * distance
            camera[:3, 3] = self._axes @ np.where(np.abs(eye) < least, least, eye)
        projection, orthographic = viewport.projection.copy(), viewport.shot.lens.orthographic
        depth_row = (2, far + near) if orthographic else (far + near, 2 * far * near)
        projection[2, 2:] = np.divide(depth_row, near - far)
        handles.begin_frame()
        handles.enable(True)
        handles.allow_axis_flip(False)
        handles.set_orthographic(orthographic)
        handles.set_rect(*viewport.corner, *viewport.size)
        handles.set_gizmo_size_clip_space(2 * LENGTH / viewport.size[0])
        matrix, snap = _packed(model), handles.Matrix3([step] * 3) if step and self.tool == "Turn" else None
        view = _packed(np.linalg.inv(camera))
        handles.manipulate(view, _packed(projection), _OPERATIONS[self.tool], handles.MODE.local, matrix, None, snap)
        imgui.begin("gizmo")  # the window that it draws in
        recolor(imgui.get_window_draw_list(), _COLORS)
        imgui.end()
        return np.array(matrix.values, float).reshape(4, 4).T


def _packed(matrix: Array) -> imguizmo.im_guizmo.Matrix16:
    return handles.Matrix16(matrix.T.ravel().tolist())
