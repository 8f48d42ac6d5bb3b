"""Draws text and panels over the frame."""

import esper

from tain.core.maths import Array
from tain.systems.render.frame import Frame
from tain.systems.render.gl.device import Device, Pipeline
from tain.systems.render.gl.textures import Texture2D
from tain.systems.render.programs import UNITS, Variant
from tain.systems.ui import ui_sprites

_BLENDED = Pipeline(depth=None, blend="sprite", encodes=False)


class _SpriteTexture(Texture2D):
    """Holds on to its array, whose id is its key."""

    def __init__(self, device: Device, pixels: Array) -> None:
        super().__init__(device, "bytes", (pixels.shape[1], pixels.shape[0]), pixels)
        self.pixels = pixels


class OverlayPass(esper.Processor):
    """The world's own interface, then whatever the window adds."""

    name = "overlay"

    def process(self, frame: Frame) -> None:
        sprites = [*ui_sprites(frame.world, frame.size, frame.pixel_ratio), *frame.overlay]
        if not sprites:
            return
        painter, (across, down) = frame.painter, frame.size
        frame.output.open()
        painter.device.apply(_BLENDED)
        program = painter.programs.get(Variant("sprite.vert", "sprite.frag", ""))
        program.use()
        for sprite in sprites:
            pixels = sprite.pixels
            if not pixels.size or max(pixels.shape) > painter.device.largest_texture:
                continue
            texture = frame.targets.get(("sprite", id(pixels)), lambda: _SpriteTexture(painter.device, pixels))  # noqa: B023
            texture.bind(UNITS["u_texture"], painter.images.sampler("linear" if sprite.size else "nearest"))
            (width, height), left, top = sprite.size or texture.size, round(sprite.left), round(sprite.top)
            box = (left / across, top / down, (left + width) / across, (top + height) / down)
            program.set("u_box", (2 * box[0] - 1, 1 - 2 * box[1], 2 * box[2] - 1, 1 - 2 * box[3]))
            program.set("u_opacity", (sprite.opacity,))
            painter.corners.draw_strip(4)
