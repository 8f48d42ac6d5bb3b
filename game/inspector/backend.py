"""Puts what Dear ImGui has drawn on the picture, with the renderer's own device."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from imgui_bundle import imgui

from tain.core.maths import Array
from tain.core.vector import to_color
from tain.systems.render.frame import Frame
from tain.systems.render.gl.device import Device, Pipeline
from tain.systems.render.gl.flat import FLAT_VERTEX, FlatTriangles
from tain.systems.render.gl.textures import Texture2D
from tain.systems.render.programs import UNITS, Variant

_BLENDED = Pipeline(depth=None, blend="sprite", encodes=False)
_FIRST_PICTURE = 1 << 20  # ids below this are ImGui's own textures
_SOFT_EDGES = np.array([[(255, 255, 255, alpha) for alpha in (0, 255, 255, 0)]], np.uint8)  # across a line


class _Picture(Texture2D):
    """Holds on to its array, whose id is its key."""

    def __init__(self, device: Device, pixels: Array) -> None:
        super().__init__(device, "bytes", (pixels.shape[1], pixels.shape[0]), pixels)
        self.pixels = pixels


class Backend:
    """Owns an ImGui context, which is the current one until it is closed."""

    def __init__(self) -> None:
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        self.io = imgui.get_io()
        self.io.set_ini_filename("")  # or it would write imgui.ini into the game's folder
        self.io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
        self.io.config_drag_click_to_input_text = True
        self.io.config_mac_osx_behaviors = False  # the feed gives Command as Ctrl
        self._atlases: dict[int, Texture2D] = {}
        self._pictures: list[Array] = []

    def use_clipboard(self, paste: Callable[[], str], copy: Callable[[str], None]) -> None:
        """Cut and paste through the system's."""
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = lambda _: paste()
        platform.platform_set_clipboard_text_fn = lambda _, text: copy(text)

    def drop_input(self) -> None:
        """Forget what is held, and what has yet to be acted on."""
        self.io.clear_events_queue()
        self.io.clear_input_keys()
        self.io.clear_input_mouse()
        imgui.internal.clear_active_id()

    def new_frame(self, frame: Frame, seconds: float) -> None:
        """Begin to draw over a frame, in points."""
        ratio = frame.pixel_ratio
        self.io.display_size = imgui.ImVec2(frame.size[0] / ratio, frame.size[1] / ratio)
        self.io.display_framebuffer_scale = imgui.ImVec2(ratio, ratio)
        self.io.delta_time = max(seconds, 1e-4)
        self._pictures = []
        imgui.new_frame()

    def picture(self, pixels: Array) -> imgui.ImTextureRef:
        """What ImGui can draw some RGBA bytes by, in this frame."""
        self._pictures.append(pixels)
        return imgui.ImTextureRef(_FIRST_PICTURE + len(self._pictures) - 1)

    def finish(self, frame: Frame, lines: Array) -> None:
        """Draw the quads of some lines, and ImGui's frame over them."""
        imgui.render()
        painter, device = frame.painter, frame.painter.device
        self._follow_atlases(device)
        frame.output.open()
        device.apply(_BLENDED)
        device.cull(None)
        program = painter.programs.get(Variant("flat.vert", "flat.frag"))
        program.use()
        program.set("u_size", (self.io.display_size.x, self.io.display_size.y))
        triangles = frame.targets.get(("flat triangles",), lambda: FlatTriangles(device))
        if len(lines):
            corners = np.arange(0, len(lines), 4)[:, None] + (0, 1, 2, 2, 1, 3)
            triangles.fill(lines, corners.astype(np.uint32))
            self._bind(frame, self._texture(frame, _SOFT_EDGES))
            triangles.draw(0, len(lines) // 2, 1)
        for drawn in imgui.get_draw_data().cmd_lists:
            if drawn.idx_buffer.size():
                triangles.fill(_viewed(drawn.vtx_buffer, FLAT_VERTEX), _viewed(drawn.idx_buffer, np.dtype(np.uint32)))
                for command in drawn.cmd_buffer:
                    self._draw(frame, triangles, command)

    def close(self) -> None:
        """Free the context and its textures."""
        for texture in self._atlases.values():
            texture.delete()
        imgui.destroy_context(self._context)

    def _draw(self, frame: Frame, triangles: FlatTriangles, command: imgui.ImDrawCmd) -> None:
        clip = command.clip_rect
        left, top, right, bottom = (round(side * frame.pixel_ratio) for side in (clip.x, clip.y, clip.z, clip.w))
        if command.elem_count and right > left and bottom > top:
            number = command.get_tex_id()
            own = self._atlases.get(number)
            self._bind(frame, own or self._texture(frame, self._pictures[number - _FIRST_PICTURE]))
            frame.painter.device.scissor((left, frame.size[1] - bottom, right - left, bottom - top))
            triangles.draw(command.idx_offset // 3, command.elem_count // 3, 1)

    def _texture(self, frame: Frame, pixels: Array) -> Texture2D:
        return frame.targets.get(("inspector's picture", id(pixels)), lambda: _Picture(frame.painter.device, pixels))

    def _bind(self, frame: Frame, texture: Texture2D) -> None:
        texture.bind(UNITS["u_texture"], frame.painter.images.sampler("linear"))

    def _follow_atlases(self, device: Device) -> None:
        status = imgui.ImTextureStatus
        for atlas in imgui.get_platform_io().textures:
            if atlas.status in (status.ok, status.destroyed):
                continue
            number = atlas.unique_id + 1
            if number in self._atlases:
                self._atlases.pop(number).delete()
            if atlas.status == status.want_destroy:
                atlas.set_tex_id(0)
                atlas.set_status(status.destroyed)
            else:
                self._atlases[number] = Texture2D(
                    device, "bytes", (atlas.width, atlas.height), atlas.get_pixels_array()
                )
                atlas.set_tex_id(number)
                atlas.set_status(status.ok)


def recolor(drawn: imgui.ImDrawList, colors: Mapping[tuple[int, int, int], str]) -> None:
    """Exchange some colours in what has been drawn."""
    if drawn.vtx_buffer.size():
        channels = _viewed(drawn.vtx_buffer, FLAT_VERTEX)["color"][:, :3]
        for old, new in colors.items():
            channels[(channels == old).all(1)] = np.multiply(to_color(new), 255).round()


def _viewed(vector: Any, kind: np.dtype[Any]) -> Array:
    return np.frombuffer((ctypes.c_char * (vector.size() * kind.itemsize)).from_address(vector.data_address()), kind)
