"""Textures, samplers and the targets that are drawn into."""

from __future__ import annotations

import numpy as np

from tain.core.maths import Array
from tain.systems.render.errors import GraphicsError
from tain.systems.render.gl.context import gl
from tain.systems.render.gl.device import RAW, Device, Resource
from tain.systems.views.view import Box

# Each format's name in GL, and the layout and type of the arrays that go to it.
FORMATS = {
    "srgb": (gl.GL_SRGB8_ALPHA8, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE),
    "bytes": (gl.GL_RGBA8, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE),
    "grey": (gl.GL_R8, gl.GL_RED, gl.GL_UNSIGNED_BYTE),
    "grey_srgb": (0x8FBD, gl.GL_RED, gl.GL_UNSIGNED_BYTE),  # where the device `has_grey_srgb`
    "grey_as_srgb": (gl.GL_SRGB8_ALPHA8, gl.GL_RED, gl.GL_UNSIGNED_BYTE),
    "half": (gl.GL_RGBA16F, gl.GL_RGBA, gl.GL_HALF_FLOAT),
    "two_halves": (gl.GL_RG16F, gl.GL_RG, gl.GL_HALF_FLOAT),
    "float": (gl.GL_RGBA32F, gl.GL_RGBA, gl.GL_FLOAT),
    "depth": (gl.GL_DEPTH_COMPONENT24, gl.GL_DEPTH_COMPONENT, gl.GL_FLOAT),
    "depth_stencil": (gl.GL_DEPTH24_STENCIL8, gl.GL_DEPTH_STENCIL, gl.GL_UNSIGNED_INT_24_8),
}
_WRAPS = {"repeat": gl.GL_REPEAT, "clamp": gl.GL_CLAMP_TO_EDGE, "mirror": gl.GL_MIRRORED_REPEAT}
_FILTERS = {
    "nearest": (gl.GL_NEAREST, gl.GL_NEAREST),
    "linear": (gl.GL_LINEAR, gl.GL_LINEAR),
    "bilinear": (gl.GL_LINEAR_MIPMAP_NEAREST, gl.GL_LINEAR),
    "trilinear": (gl.GL_LINEAR_MIPMAP_LINEAR, gl.GL_LINEAR),
    "blocky": (gl.GL_NEAREST_MIPMAP_LINEAR, gl.GL_NEAREST),
    "shadow": (gl.GL_LINEAR, gl.GL_LINEAR),
}
_ANISOTROPY = 0x84FE
_SPARE_UNIT = 47  # the last that GL 3.3 promises: textures are filled there, so that no shader's binding is disturbed


class Sampler(Resource):
    """How a texture is filtered and wrapped."""

    def __init__(
        self, device: Device, kind: str, wrap: tuple[str, str] = ("clamp", "clamp"), anisotropy: int = 1
    ) -> None:
        super().__init__(device, gl.glGenSamplers, gl.glDeleteSamplers)
        self.wrap = wrap
        names = (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER, gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T)
        for name, value in zip(names, (*_FILTERS[kind], *map(_WRAPS.__getitem__, wrap)), strict=True):
            gl.glSamplerParameteri(self.id, name, value)
        if min(anisotropy, device.most_anisotropy) > 1:
            gl.glSamplerParameterf(self.id, _ANISOTROPY, min(anisotropy, device.most_anisotropy))
        if kind == "shadow":
            gl.glSamplerParameteri(self.id, gl.GL_TEXTURE_COMPARE_MODE, gl.GL_COMPARE_REF_TO_TEXTURE)
            gl.glSamplerParameteri(self.id, gl.GL_TEXTURE_COMPARE_FUNC, gl.GL_LEQUAL)


class GpuTexture(Resource):
    """Any kind of texture."""

    samples = 1

    def __init__(self, device: Device, kind: int, format: str = "", size: tuple[int, int] = (0, 0)) -> None:
        super().__init__(device, gl.glGenTextures, gl.glDeleteTextures)
        self.kind, self.format, self.size = kind, format, size
        self.nbytes = 4 * size[0] * size[1]
        self.edit()

    def bind(self, unit: int, sampler: Sampler | None = None) -> None:
        """Let shaders read it on a unit."""
        device = self.device
        if device.textures.get(unit) is not self:
            device.textures[unit] = self
            device.gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
            device.gl.glBindTexture(self.kind, self.id)
        if sampler is not None and device.samplers.get(unit) is not sampler:
            device.samplers[unit] = sampler
            device.gl.glBindSampler(unit, sampler.id)

    def edit(self) -> None:
        """Make it the texture that GL's texture calls act on."""
        gl.glActiveTexture(gl.GL_TEXTURE0 + _SPARE_UNIT)
        gl.glBindTexture(self.kind, self.id)

    def show_levels(self, first: int, last: int) -> None:
        """Let shaders see only these mipmap levels."""
        self.edit()
        gl.glTexParameteri(self.kind, gl.GL_TEXTURE_BASE_LEVEL, first)
        gl.glTexParameteri(self.kind, gl.GL_TEXTURE_MAX_LEVEL, last)


class Texture2D(GpuTexture):
    """A picture, from an array whose first row is at v = 0, or blank to be drawn into."""

    def __init__(
        self,
        device: Device,
        format: str,
        size: tuple[int, int],
        pixels: Array | None = None,
        mipmaps: bool = False,
        samples: int = 1,
    ) -> None:
        super().__init__(device, gl.GL_TEXTURE_2D_MULTISAMPLE if samples > 1 else gl.GL_TEXTURE_2D, format, size)
        self.samples = samples
        internal, layout, number = FORMATS[format]
        if samples > 1:
            gl.glTexImage2DMultisample(self.kind, samples, internal, *size, True)
            return
        if pixels is not None:
            pixels = np.ascontiguousarray(pixels)
            device.uploads += 1
        gl.glTexImage2D(
            self.kind, 0, internal, *size, 0, layout, number, None if pixels is None else pixels.ctypes.data
        )
        if mipmaps:
            gl.glGenerateMipmap(self.kind)
        else:
            self.show_levels(0, 0)

    def make_mipmaps(self) -> None:
        """Work out the smaller levels again, after it has been drawn into."""
        self.edit()
        gl.glGenerateMipmap(self.kind)


class GreyTexture(Texture2D):
    """A picture of one channel, which shaders read as grey. It takes a quarter of the memory where the device can."""

    def __init__(self, device: Device, pixels: Array, srgb: bool, mipmaps: bool) -> None:
        format = "grey" if not srgb else "grey_srgb" if device.has_grey_srgb else "grey_as_srgb"
        super().__init__(device, format, (pixels.shape[1], pixels.shape[0]), pixels, mipmaps)
        for channel in (gl.GL_TEXTURE_SWIZZLE_G, gl.GL_TEXTURE_SWIZZLE_B):
            gl.glTexParameteri(self.kind, channel, gl.GL_RED)


class TextureCube(GpuTexture):
    """Six square faces. With `mipmaps`, its levels go down to two pixels."""

    def __init__(self, device: Device, format: str, side: int, mipmaps: bool, faces: Array | None = None) -> None:
        super().__init__(device, gl.GL_TEXTURE_CUBE_MAP, format, (side, side))
        self.levels = max(side.bit_length() - 1, 1) if mipmaps else 1
        internal, layout, number = FORMATS[format]
        device.uploads += faces is not None
        for level in range(self.levels):
            for face in range(6):
                pixels = None if faces is None or level else np.ascontiguousarray(faces[face])
                data, across = None if pixels is None else pixels.ctypes.data, side >> level
                gl.glTexImage2D(
                    gl.GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, internal, across, across, 0, layout, number, data
                )
        self.show_levels(0, self.levels - 1)

    def read(self, level: int = 0) -> Array:
        """One level as half floats, 6 x side x side x 4. An sRGB texture gives its values undecoded."""
        side = self.size[0] >> level
        faces = np.empty((6, side, side, 4), np.float16)
        self.edit()
        for face in range(6):
            gl.glGetTexImage(
                gl.GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, gl.GL_RGBA, gl.GL_HALF_FLOAT, faces[face].ctypes.data
            )
        return faces


class Layers(GpuTexture):
    """Square layers, as of shadow maps."""

    def __init__(self, device: Device, format: str, side: int, layers: int) -> None:
        super().__init__(device, gl.GL_TEXTURE_2D_ARRAY, format, (side, side))
        internal, layout, number = FORMATS[format]
        gl.glTexImage3D(self.kind, 0, internal, side, side, layers, 0, layout, number, None)
        self.show_levels(0, 0)


class Target(Resource):
    """A framebuffer. `part` is a cube's face or a layer. With no textures it is the window's own."""

    def __init__(
        self,
        device: Device,
        size: tuple[int, int],
        color: GpuTexture | None = None,
        depth: GpuTexture | None = None,
        part: int = 0,
        level: int = 0,
    ) -> None:
        super().__init__(device, gl.glGenFramebuffers if color or depth else None, gl.glDeleteFramebuffers)
        self.size, self.color, self.depth = size, color, depth
        self.box: Box = (0, 0, *size)
        if not self.id:
            return
        self.bind()
        if isinstance(color, Layers):
            gl.glFramebufferTextureLayer(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, color.id, 0, part)
        elif color:
            kind = gl.GL_TEXTURE_CUBE_MAP_POSITIVE_X + part if isinstance(color, TextureCube) else color.kind
            gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, kind, color.id, level)
        else:
            gl.glDrawBuffer(gl.GL_NONE)
            gl.glReadBuffer(gl.GL_NONE)
        if isinstance(depth, Layers):
            gl.glFramebufferTextureLayer(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_ATTACHMENT, depth.id, 0, part)
        elif depth:
            gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_STENCIL_ATTACHMENT, depth.kind, depth.id, 0)
        if (status := gl.glCheckFramebufferStatus(gl.GL_FRAMEBUFFER)) != gl.GL_FRAMEBUFFER_COMPLETE:
            raise GraphicsError(
                f"the GL driver cannot draw at {size[0]}x{size[1]} (status {status:#x}); try a smaller size"
            )

    def bind(self) -> None:
        """Draw into it, with the viewport as it is."""
        if self.device.framebuffer is not self:
            self.device.framebuffer = self
            self.device.gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.id)

    def open(self) -> None:
        """Draw into all of it."""
        self.bind()
        self.device.viewport(self.box)

    def copy_to(self, other: Target, box: Box, depth: bool = False) -> None:
        """Copy the whole picture into a box of another target, scaling it or averaging its samples.

        Values are taken as they are stored, since a blit decodes sRGB only from GL 4.4.
        """
        self.device.apply(RAW)
        self.device.scissor(box)
        self.device.framebuffer = None
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self.id)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, other.id)
        left, bottom, width, height = box
        what = gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT * depth
        smoothing = gl.GL_NEAREST if (width, height) == self.size else gl.GL_LINEAR
        gl.glBlitFramebuffer(*self.box, left, bottom, left + width, bottom + height, what, smoothing)

    def read(self) -> Array:
        """Its bytes as height x width x 3, top row first."""
        self.bind()
        self.device.apply(RAW)
        pixels = np.empty((self.size[1], self.size[0], 4), np.uint8)
        gl.glReadPixels(*self.box, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return np.ascontiguousarray(pixels[::-1, :, :3])
