"""Cubemaps on the device: made from images or captures, and prefiltered for rough surfaces."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from tain.assets.texture import Cubemap
from tain.core.maths import Array, to_linear
from tain.systems.render.gl.device import FLAT, Device
from tain.systems.render.gl.textures import Target, TextureCube
from tain.systems.render.painter import Painter
from tain.systems.render.programs import UNITS
from tain.systems.render.shader_keys import CubeFaceKey
from tain.systems.views.view import CUBE_FACES

_FACES = [tuple(face.ravel().tolist()) for face in CUBE_FACES]
# For each of GL's faces, which of a user's six images it shows, and that image's right and down.
UPRIGHT = (
    (0, (0, 0, 1), (0, -1, 0)),
    (1, (0, 0, -1), (0, -1, 0)),
    (2, (1, 0, 0), (0, 0, -1)),
    (3, (1, 0, 0), (0, 0, 1)),
    (5, (-1, 0, 0), (0, -1, 0)),
    (4, (1, 0, 0), (0, -1, 0)),
)
_LARGEST, _LARGEST_HALF = 2048, 768
# How a matte surface weighs each band of the harmonics, times the square of each one's normalising factor.
_COSINE_WEIGHTS = np.array([1, 2, 2, 2, 15 / 4, 15 / 4, 15 / 4, 5 / 16, 15 / 16]) / (4 * np.pi)


class Cube:
    """A cubemap texture, and targets over its faces for filling them."""

    def __init__(self, device: Device, format: str, side: int, mipmaps: bool, faces: Array | None = None) -> None:
        self.texture = TextureCube(device, format, side, mipmaps, faces)
        self.side, self.nbytes = side, 6 * self.texture.nbytes
        self.filtered = False
        self._targets: dict[tuple[int, int], Target] = {}

    def open_face(self, face: int, level: int = 0) -> None:
        """Draw into one face of one level."""
        if (face, level) not in self._targets:
            size = (self.side >> level, self.side >> level)
            self._targets[face, level] = Target(self.texture.device, size, self.texture, None, face, level)
        self._targets[face, level].open()

    def prefilter(self, painter: Painter) -> None:
        """Fill each level with a blur of the one above, twice as wide each time. Nothing happens if they are full."""
        if self.filtered:
            return
        painter.device.apply(FLAT)
        program = painter.screen_program("cube_face.frag", CubeFaceKey(prefilter=True))
        self.texture.bind(UNITS["u_cubemap"], painter.images.sampler("linear"))
        for level in range(1, self.texture.levels):
            self.texture.show_levels(level - 1, level)  # the sampler reads only the first, so the second can be drawn
            program.set("u_texel", (1 / (self.side >> level),))
            for face in range(6):
                self.open_face(face, level)
                program.set("u_face", _FACES[face])
                painter.cover()
        self.texture.show_levels(0, self.texture.levels - 1)
        self.filtered = True

    @cached_property
    def harmonics(self) -> Array:
        """The light that it sheds on a matte surface, as the nine factors of `sky_irradiance`. Prefilter it first."""
        faces = self.texture.read(max(self.texture.levels - 5, 0))[..., :3].astype(float)
        light, side = to_linear(faces) if self.texture.format == "srgb" else faces, faces.shape[1]
        steps = (np.arange(side) + 0.5) * 2 / side - 1
        rays = np.stack([*np.meshgrid(steps, steps), np.ones((side, side))], -1) @ CUBE_FACES[:, None]
        lengths = np.linalg.norm(rays, axis=-1)
        x, y, z = np.moveaxis(rays, -1, 0) / lengths
        solid_angles = lengths**-3 * 4 * np.pi / (lengths**-3).sum()
        shapes = np.array([np.ones_like(x), x, y, z, x * y, y * z, x * z, 3 * z * z - 1, x * x - y * y])
        return np.asarray(np.einsum("hfab,fabc->hc", shapes * solid_angles, light) * _COSINE_WEIGHTS[:, None])

    def delete(self) -> None:
        """Free it."""
        for resource in (self.texture, *self._targets.values()):
            resource.delete()


def given_cube(painter: Painter, cubemap: Cubemap) -> Cube:
    """The texture of a user's cubemap."""
    return painter.uploaded.get((cubemap, cubemap.revision), lambda: _build(painter, cubemap))


def _build(painter: Painter, cubemap: Cubemap) -> Cube:
    device, images = painter.device, painter.images
    if cubemap.capture:
        return Cube(device, "half", cubemap.capture.value.shape[1], True, cubemap.capture.value)
    panorama, width = len(cubemap.images) == 1, max(image.value.pixels.shape[1] for image in cubemap.images)
    side = min(max(math.ceil(width / math.pi / 8) * 8 if panorama else width, 8), _LARGEST)
    # Half floats take twice the room of sRGB bytes, but software GL filters them faster.
    cube = Cube(device, "half" if cubemap.hdr or side <= _LARGEST_HALF else "srgb", side, mipmaps=True)
    textures = [images.upload(image.value, "color", mipmaps=False) for image in cubemap.images]
    device.apply(FLAT)
    program = painter.screen_program("cube_face.frag", CubeFaceKey(panorama=panorama))
    for face, (number, right, down) in enumerate(UPRIGHT):
        sampler = images.sampler("linear", ("repeat" if panorama else "clamp", "clamp"))
        textures[0 if panorama else number].bind(UNITS["u_texture"], sampler)
        cube.open_face(face)
        program.set("u_face", _FACES[face])
        program.set("u_image", [part for axis in zip(right, down, (0, 0, 0), strict=True) for part in axis])
        painter.cover()
    for texture in textures:
        texture.delete()
    return cube
