"""Flat, coloured triangles that are new in every frame."""

from __future__ import annotations

import numpy as np

from tain.core.maths import Array
from tain.systems.render.gl.buffers import Buffer, VertexArray
from tain.systems.render.gl.context import gl
from tain.systems.render.gl.device import Device

FLAT_VERTEX = np.dtype([("position", np.float32, 2), ("uv", np.float32, 2), ("color", np.uint8, 4)])
"""What `flat.vert` takes."""


class FlatTriangles(VertexArray):
    """`fill` it, and `draw` runs of it."""

    def __init__(self, device: Device) -> None:
        super().__init__(device)
        self.buffers = [Buffer(device, gl.GL_ARRAY_BUFFER), Buffer(device, gl.GL_ELEMENT_ARRAY_BUFFER)]
        self.fill(np.zeros(1, FLAT_VERTEX), np.zeros(3, np.uint32))
        for location, (size, kind, offset) in enumerate(
            [(2, gl.GL_FLOAT, 0), (2, gl.GL_FLOAT, 8), (4, gl.GL_UNSIGNED_BYTE, 16)]
        ):
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, size, kind, kind != gl.GL_FLOAT, FLAT_VERTEX.itemsize, offset)

    def fill(self, vertices: Array, indices: Array) -> None:
        """Replace the triangles. The indices are of 32 bits."""
        self._bind()
        for buffer, array in zip(self.buffers, (vertices, indices), strict=True):
            buffer.fill(array)
