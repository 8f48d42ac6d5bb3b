"""What particles ask of GL: layers of pictures, and many runs of made-up vertices in one call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from tain.core.maths import Array
from tain.systems.render.gl.buffers import VertexArray
from tain.systems.render.gl.context import gl
from tain.systems.render.gl.device import Device
from tain.systems.render.gl.textures import FORMATS, GpuTexture


class Pictures(GpuTexture):
    """Square layers of sRGB bytes, with mipmaps."""

    def __init__(self, device: Device, layers: Sequence[Array]) -> None:
        pixels = np.stack(layers)
        super().__init__(device, gl.GL_TEXTURE_2D_ARRAY, "srgb", pixels.shape[1:3])
        internal, layout, number = FORMATS[self.format]
        gl.glTexImage3D(self.kind, 0, internal, *self.size, len(pixels), 0, layout, number, pixels.ctypes.data)
        gl.glGenerateMipmap(self.kind)
        device.uploads += 1


class Quads(VertexArray):
    """Pairs of triangles whose corners the vertex shader makes up."""

    def draw_runs(self, firsts: Array, counts: Array) -> None:
        """Draw some runs of them, in order."""
        device = self.device
        if device.vertex_array is not self:
            self._bind()
        device.cull(None)
        device.draw_calls += 1
        device.triangles += 2 * sum(counts.tolist())
        starts, lengths = np.multiply(firsts, 6, dtype=np.int32), np.multiply(counts, 6, dtype=np.int32)
        gl.glMultiDrawArrays(gl.GL_TRIANGLES, _pointer(starts), _pointer(lengths), len(starts))


def _pointer(integers: Array) -> Any:
    return gl.GLint.from_buffer(integers.data)  # which ctypes passes by reference
