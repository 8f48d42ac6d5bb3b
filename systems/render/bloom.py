"""Makes the glow around what is brighter than a white wall.

That light is gathered into a picture of a fixed height, so that the glow is the same at any resolution. This shrinks by
halves, and then each size is mixed with the wider glow of the next.
"""

from __future__ import annotations

from collections.abc import Hashable

from tain.systems.render.cubes import given_cube
from tain.systems.render.frame import Frame
from tain.systems.render.gl.device import FLAT
from tain.systems.render.gl.program import Program
from tain.systems.render.gl.textures import GpuTexture, Target
from tain.systems.render.programs import UNITS
from tain.systems.render.shader_keys import BloomKey
from tain.systems.views.plan import Shot

_ROWS = (192, 96, 48, 24, 12, 6)
_WIDEST = 8  # times the height; the glow in a picture that is wider still gets stretched
_WIDER_SHARE = 0.78
_FULL_GAIN = 1.5  # at a strength of 1
_DIMMEST_WHITE = 0.7  # so that in the dark, unlit and emissive things glow with no strength above 1


def bloom_strength(frame: Frame, shot: Shot) -> float:
    """A camera's, if the tier draws any."""
    return shot.camera.bloom if frame.quality.blooms else 0.0


def set_bloom(program: Program, frame: Frame, shot: Shot) -> None:
    """Give post.frag its numbers."""
    program.set("u_white", (_white(frame, shot),))
    program.set("u_bloom", (_FULL_GAIN * bloom_strength(frame, shot),))


def draw_glow(frame: Frame, name: Hashable, shot: Shot, picture: GpuTexture) -> None:
    """Let post.frag read the glow of a picture of linear light."""
    painter, linear = frame.painter, frame.painter.images.sampler("linear")
    aspect = min(picture.size[0] / picture.size[1], _WIDEST)
    canvases = [frame.canvas(("bloom", name), (max(round(rows * aspect), 1), rows)) for rows in _ROWS]

    def draw(key: BloomKey, source: GpuTexture, target: Target) -> GpuTexture:
        target.open()
        source.bind(UNITS["u_layer"], linear)
        program = painter.screen_program("bloom.frag", key)
        program.set("u_size", target.size)
        program.set("u_white", (white,))
        program.set("u_share", (_WIDER_SHARE,))
        painter.cover()
        assert target.color is not None
        return target.color

    white, levels = _white(frame, shot), [picture]
    painter.device.apply(FLAT)
    for canvas in canvases:
        key = BloomKey("gather" if canvas is canvases[0] else "shrink")
        levels.append(draw(key, levels[-1], canvas.target("shrunk", "half", depth=False)))
    glow = levels.pop()
    for canvas in reversed(canvases[:-1]):
        glow.bind(UNITS["u_glow"], linear)
        glow = draw(BloomKey("grow"), levels.pop(), canvas.target("grown", "half", depth=False))
    glow.bind(UNITS["u_glow"], linear)


def _white(frame: Frame, shot: Shot) -> float:
    """The brightest that daylight can make a white wall, in the picture. A plain background is no brighter."""
    lighting = frame.lighting
    daylight = lighting.ambient + sum(max(sun.color) for sun in lighting.suns)
    if lighting.sky and lighting.sky_light:
        harmonics = given_cube(frame.painter, lighting.sky).harmonics
        daylight += lighting.sky_light * float(abs(harmonics[:4]).sum(0).max())
    backdrop = 1.0 if lighting.show_sky else max(lighting.background)
    return max(max(daylight, backdrop) * shot.camera.exposure, _DIMMEST_WHITE)
