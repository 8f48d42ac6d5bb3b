"""Draws text and panels over the frame."""

from collections.abc import Sequence
from functools import partial

import esper
import numpy as np

from tain.assets.texture import Texture
from tain.core.maths import Array
from tain.systems.interface.glyph_atlas import GlyphAtlas
from tain.systems.interface.sprites import Sprite
from tain.systems.interface.tags import Targets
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


def _project(frame: Frame, targets: Targets) -> tuple[Array, Array]:
    """Where the main camera shows what widgets follow, as this frame draws it."""
    shot = frame.shots[0]
    return targets.project(frame.world, frame.scene.transforms.matrices, shot.lens, shot.box, frame.size)


def _bind_image(frame: Frame, texture: Texture) -> None:
    images, tiled = frame.painter.images, max(map(abs, texture.repeat)) > 1
    wrap = texture.wrap or (("repeat", "repeat") if tiled else ("clamp", "clamp"))
    use = "color" if texture.image.value.transparency == "opaque" else "transparent"
    sampler = images.sampler("trilinear" if texture.smooth else "blocky", wrap)
    images.texture(texture.image, use).bind(UNITS["u_layer"], sampler)


class OverlayPass(esper.Processor):
    """The world's own interface, then whatever the window adds."""

    name = "overlay"

    def process(self, frame: Frame) -> None:
        widgets = frame.world.derived(WidgetQuads)
        quads = widgets.follow(frame.world, frame.size, frame.pixel_ratio, partial(_project, frame))
        if len(quads):
            frame.output.open()
            frame.painter.device.apply(_BLENDED)
            self._draw_widgets(frame, quads, widgets)
        draw_sprites(frame, frame.overlay)

    def _draw_widgets(self, frame: Frame, quads: Array, widgets: WidgetQuads) -> None:
        painter, device, atlas = frame.painter, frame.painter.device, widgets.atlas
        capacity = max(1 << len(quads).bit_length(), 256)
        corners = frame.targets.get(("quad corners", capacity), lambda: _quad_corners(device, capacity))
        glyphs = frame.targets.get(("glyphs", atlas, atlas.count), lambda: _atlas_texture(device, atlas))
        buffer = frame.targets.get(("quads",), lambda: _QuadBuffer(device))
        buffer.hold(quads)
        glyphs.bind(UNITS["u_texture"], painter.images.sampler("nearest"))
        buffer.bind(UNITS["u_placements"])
        device.cull(None)
        for first, length, texture in widgets.stretches:
            if length:
                fragment = "widget_image.frag" if texture else "widget.frag"
                program = painter.programs.get(Variant("widget.vert", fragment))
                program.use()
                program.set("u_size", frame.size)
                program.set("u_rim", (round(1.5 * frame.pixel_ratio),))
                if texture:
                    program.set("u_across", texture.uv_matrix[:3])
                    program.set("u_down", texture.uv_matrix[3:])
                    _bind_image(frame, texture)
                corners.draw(2 * first, 2 * length, 1)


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
