"""What the traced tier asks of GL: layers of floats that are drawn all at once, large points, and single samples."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from tain.core.maths import Array
from tain.systems.render.errors import GraphicsError
from tain.systems.render.gl.buffers import Buffer, VertexArray
from tain.systems.render.gl.context import gl
from tain.systems.render.gl.device import FLAT, Device, Resource, integer
from tain.systems.render.gl.textures import GpuTexture, Target

GLError = gl.lib.GLException

_FORMATS = {
    "float": (gl.GL_RGBA32F, gl.GL_RGBA, gl.GL_FLOAT),
    "integer": (gl.GL_RGBA32I, gl.GL_RGBA_INTEGER, gl.GL_INT),
}


def most_texels() -> int:
    """How long an `IntegerBuffer` may be."""
    return integer(gl.GL_MAX_TEXTURE_BUFFER_SIZE)


def check_errors() -> None:
    """Raise if the driver has failed since this or `forget_errors` was last called."""
    if error := gl.glGetError():
        raise GraphicsError("it is out of memory" if error == gl.GL_OUT_OF_MEMORY else f"GL error {error:#x}")


def forget_errors() -> None:
    """Drop any that others who use the context have left."""
    gl.glGetError()


class IntegerBuffer(GpuTexture):
    """An array that shaders index, of four integers."""

    def __init__(self, device: Device) -> None:
        self.buffer = Buffer(device, gl.GL_TEXTURE_BUFFER)
        self.buffer.fill(np.zeros(4, np.int32))
        super().__init__(device, gl.GL_TEXTURE_BUFFER)
        gl.glTexBuffer(self.kind, gl.GL_RGBA32I, self.buffer.id)

    def _release(self) -> None:
        super()._release()
        self.buffer.delete()


class Sheets(GpuTexture):
    """Layers of 32-bit numbers, four to a pixel."""

    def __init__(self, device: Device, format: str, size: tuple[int, int], layers: int) -> None:
        super().__init__(device, gl.GL_TEXTURE_2D_ARRAY, format, size)
        internal, layout, number = _FORMATS[format]
        gl.glTexImage3D(self.kind, 0, internal, *size, layers, 0, layout, number, None)
        self.layers = layers
        self.show_levels(0, 0)
        check_errors()

    def read_floats(self) -> Array:
        """All of it, shaped (layers, height, width, 4)."""
        pixels = np.empty((self.layers, *self.size[::-1], 4), np.float32)
        self.edit()
        gl.glGetTexImage(self.kind, 0, gl.GL_RGBA, gl.GL_FLOAT, pixels.ctypes.data)
        return pixels


class SheetTarget(Resource):
    """A framebuffer whose outputs go to these layers of a texture. An output with None is dropped."""

    def __init__(self, sheets: Sheets, layers: Sequence[int | None]) -> None:
        super().__init__(sheets.device, gl.glGenFramebuffers, gl.glDeleteFramebuffers)
        self.size = sheets.size
        self.open()
        outputs = []
        for output, layer in enumerate(layers):
            outputs.append(gl.GL_NONE if layer is None else gl.GL_COLOR_ATTACHMENT0 + output)
            if layer is not None:
                gl.glFramebufferTextureLayer(gl.GL_FRAMEBUFFER, outputs[-1], sheets.id, 0, layer)
        gl.glDrawBuffers(len(outputs), (gl.GLenum * len(outputs))(*outputs))
        if (status := gl.glCheckFramebufferStatus(gl.GL_FRAMEBUFFER)) != gl.GL_FRAMEBUFFER_COMPLETE:
            raise GraphicsError(f"the GL driver cannot draw into layers of 32-bit numbers (status {status:#x})")
        self._outputs = len(outputs)

    def open(self, rows: int | None = None) -> None:
        """Draw into all of it, or into its first rows."""
        if self.device.framebuffer is not self:
            self.device.framebuffer = self
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.id)
        self.device.viewport((0, 0, self.size[0], rows or self.size[1]))
        self.device.apply(FLAT)
        # Even with blending off, Mesa refuses several outputs while the factors are those of two sources.
        gl.glBlendFuncSeparate(gl.GL_ONE, gl.GL_ONE, gl.GL_ONE, gl.GL_ONE)

    def clear(self) -> None:
        """Set all that is open to zero."""
        for output in range(self._outputs):
            gl.glClearBufferfv(gl.GL_COLOR, output, (gl.GLfloat * 4)())

    def read_integers(self, rows: int) -> Array:
        """The pixels of its first rows, while it is open."""
        pixels = np.zeros((rows * self.size[0], 4), np.int32)
        gl.glReadPixels(0, 0, self.size[0], rows, gl.GL_RGBA_INTEGER, gl.GL_INT, pixels.ctypes.data)
        return pixels


class Points(VertexArray):
    """Squares whose places the vertex shader makes up."""

    def draw_points(self, first: int, count: int, side: int) -> None:
        """Draw a run of them."""
        if self.device.vertex_array is not self:
            self._bind()
        self.device.draw_calls += 1
        gl.glPointSize(side)
        gl.glDrawArrays(gl.GL_POINTS, first, count)


@contextmanager
def summing() -> Iterator[None]:
    """Add colours to what an open `SheetTarget` has, and keep the greater alpha."""
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendEquationSeparate(gl.GL_FUNC_ADD, gl.GL_MAX)
    try:
        yield
    finally:
        gl.glBlendEquationSeparate(gl.GL_FUNC_ADD, gl.GL_FUNC_ADD)
        gl.glDisable(gl.GL_BLEND)


def sample_places(target: Target, samples: int) -> tuple[float, ...]:
    """Where in a pixel each of a target's samples lies, as x, y, x, y and so on."""
    if samples == 1:
        return 0.5, 0.5
    target.bind()
    places, place = [], (gl.GLfloat * 2)()
    for number in range(integer(gl.GL_SAMPLES)):
        gl.glGetMultisamplefv(gl.GL_SAMPLE_POSITION, number, place)
        places += list(place)
    return tuple(places)


def draw_to_samples(mask: int | None) -> None:
    """Touch only the samples with these bits, or with None all."""
    (gl.glDisable if mask is None else gl.glEnable)(gl.GL_SAMPLE_MASK)
    gl.glSampleMaski(0, 0xFFFFFFFF if mask is None else mask)
