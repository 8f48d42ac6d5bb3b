"""Draws text and panels over the frame."""

from collections.abc import Sequence

import esper
import numpy as np

from tain.core.maths import Array
from tain.systems.interface.glyph_atlas import GlyphAtlas
from tain.systems.interface.sprites import Sprite
from tain.systems.interface.ui import WidgetQuads
from tain.systems.render.frame import Frame
from tain.systems.render.gl.buffers import TexelBuffer, VertexArray
from tain.systems.render.gl.device import Device, Pipeline
from tain.systems.render.gl.textures import Texture2D
from tain.systems.render.programs import UNITS, Variant

_BLENDED = Pipeline(depth=None, blend="sprite", encodes=False)


class _SpriteTexture(Texture2D):
    """Holds on to its array, whose id is its key."""

    def __init__(self, device: Device, pixels: Array) -> None:
        super().__init__(device, "bytes", (pixels.shape[1], pixels.shape[0]), pixels)
        self.pixels = pixels


class _QuadBuffer(TexelBuffer):
    """Takes its buffer with it when the pool frees it."""

    def delete(self) -> None:
        super().delete()
        self.buffer.delete()


def _atlas_texture(device: Device, atlas: GlyphAtlas) -> Texture2D:
    rows, columns = atlas.pixels.shape
    return Texture2D(device, "grey", (columns, rows), atlas.pixels)


def _quad_corners(device: Device, count: int) -> VertexArray:
    """Four vertices for each quad. Software GL draws these far faster than as many instances."""
    vertex = np.arange(4 * count)
    corners = np.stack([vertex & 1, vertex >> 1 & 1, vertex >> 2], 1)
    return VertexArray(device, {0: corners}, (vertex[::4, None] + (0, 1, 2, 2, 1, 3)).reshape(-1, 3))


class OverlayPass(esper.Processor):
    """The world's own interface, then whatever the window adds."""

    name = "overlay"

    def process(self, frame: Frame) -> None:
        widgets = frame.world.derived(WidgetQuads)
        quads = widgets.follow(frame.world, frame.size, frame.pixel_ratio)
        if len(quads):
            frame.output.open()
            frame.painter.device.apply(_BLENDED)
            self._draw_widgets(frame, quads, widgets.atlas)
        draw_sprites(frame, frame.overlay)

    def _draw_widgets(self, frame: Frame, quads: Array, atlas: GlyphAtlas) -> None:
        painter, device = frame.painter, frame.painter.device
        capacity = max(1 << len(quads).bit_length(), 256)
        corners = frame.targets.get(("quad corners", capacity), lambda: _quad_corners(device, capacity))
        glyphs = frame.targets.get(("glyphs", atlas, atlas.count), lambda: _atlas_texture(device, atlas))
        buffer = frame.targets.get(("quads",), lambda: _QuadBuffer(device))
        buffer.hold(quads)
        program = painter.programs.get(Variant("widget.vert", "widget.frag"))
        program.use()
        program.set("u_size", frame.size)
        glyphs.bind(UNITS["u_texture"], painter.images.sampler("nearest"))
        buffer.bind(UNITS["u_placements"])
        device.cull(None)
        corners.draw(0, 2 * len(quads), 1)


def draw_sprites(frame: Frame, sprites: Sequence[Sprite]) -> None:
    """Lay these over the frame's output, back to front."""
    if not sprites:
        return
    frame.output.open()
    frame.painter.device.apply(_BLENDED)
    painter, (across, down) = frame.painter, frame.size
    program = painter.programs.get(Variant("sprite.vert", "sprite.frag"))
    program.use()
    for sprite in sprites:
        pixels = sprite.pixels
        if not pixels.size or max(pixels.shape) > painter.device.largest_texture:
            continue
        texture = frame.targets.get(("sprite", id(pixels)), lambda: _SpriteTexture(painter.device, pixels))  # noqa: B023
        texture.bind(UNITS["u_texture"], painter.images.sampler("nearest"))
        (width, height), left, top = texture.size, round(sprite.left), round(sprite.top)
        box = (left / across, top / down, (left + width) / across, (top + height) / down)
        program.set("u_box", (2 * box[0] - 1, 1 - 2 * box[1], 2 * box[2] - 1, 1 - 2 * box[3]))
        painter.corners.draw_strip(4)
