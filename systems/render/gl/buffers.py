"""Buffers: of vertices, of uniforms and of instances."""

from __future__ import annotations

from collections.abc import Mapping
from ctypes import c_void_p

import numpy as np

from tain.core.maths import Array
from tain.systems.render.gl.context import gl
from tain.systems.render.gl.device import Device, Resource
from tain.systems.render.gl.textures import GpuTexture
from tain.systems.scene.texels import Texels

_WORTH_STARTING = 8_000  # triangles
_FEW_BYTES = 32_768  # which are quicker to copy than to find the address of


class Buffer(Resource):
    """Bytes on the device. Filling it gives it new storage, so draws that are under way need not finish first."""

    def __init__(self, device: Device, kind: int = gl.GL_UNIFORM_BUFFER, usage: int = gl.GL_STREAM_DRAW) -> None:
        super().__init__(device, gl.glGenBuffers, gl.glDeleteBuffers)
        self.kind, self.usage = kind, usage

    def fill(self, array: Array) -> None:
        """Replace the contents with a contiguous array's."""
        self.nbytes = array.nbytes
        contents = array.tobytes() if self.nbytes <= _FEW_BYTES else array.__array_interface__["data"][0]
        gl.glBindBuffer(self.kind, self.id)
        gl.glBufferData(self.kind, self.nbytes, contents, self.usage)

    def patch(self, array: Array, spans: list[slice], staging: Buffer) -> None:
        """Replace some rows with an array's.

        They go by way of new storage, so that no driver waits for draws that are under way. Mesa's driver that draws
        nothing also crashes on a direct write.
        """
        staging.fill(np.concatenate([array[span] for span in spans]))
        gl.glBindBuffer(self.kind, self.id)
        done, stride = 0, array.strides[0]
        for span in spans:
            size = (span.stop - span.start) * stride
            gl.glCopyBufferSubData(staging.kind, self.kind, done, span.start * stride, size)
            done += size

    def bind_block(self, slot: int, offset: int = 0, size: int = 0) -> None:
        """Let shaders read a part of it, or all, as a uniform block."""
        self.device.gl.glBindBufferRange(gl.GL_UNIFORM_BUFFER, slot, self.id, offset, size or self.nbytes)


class StagingBuffer(Buffer):
    """What `Buffer.patch` copies from."""

    def __init__(self, device: Device) -> None:
        super().__init__(device, gl.GL_COPY_READ_BUFFER)


class TexelBuffer(GpuTexture):
    """An array that shaders index: of four floats, or of single integers."""

    def __init__(self, device: Device, integers: bool = False) -> None:
        self.buffer = Buffer(device, gl.GL_TEXTURE_BUFFER)
        self.buffer.fill(np.zeros(4, np.float32))
        super().__init__(device, gl.GL_TEXTURE_BUFFER)
        gl.glTexBuffer(self.kind, gl.GL_R32I if integers else gl.GL_RGBA32F, self.buffer.id)
        self.held: Array | None = None

    def hold(self, array: Array) -> None:
        """Upload an array, unless it is the very one that is there."""
        if array is not self.held and array.size:
            self.held = array
            self.buffer.fill(array)
            self.device.uploads += 1

    def follow(self, texels: Texels, staging: Buffer) -> None:
        """`hold`, uploading only the rows that have been written where it can."""
        array = texels.array
        if array is self.held:
            return
        spans = texels.take_spans(self.held)
        if spans is None:
            self.hold(array)
            return
        self.held = array
        self.device.uploads += 1
        if spans:
            self.buffer.patch(array, spans, staging)


class VertexArray(Resource):
    """Float attributes by location, and triangles over them. With neither, shaders make their own vertices."""

    def __init__(self, device: Device, attributes: Mapping[int, Array] = {}, triangles: Array | None = None) -> None:
        super().__init__(device, gl.glGenVertexArrays, gl.glDeleteVertexArrays)
        self.buffers: list[Buffer] = []
        if triangles is None:
            return
        self._bind()
        self.buffers = [
            Buffer(device, kind, gl.GL_STATIC_DRAW) for kind in (gl.GL_ARRAY_BUFFER, gl.GL_ELEMENT_ARRAY_BUFFER)
        ]
        vertices = np.concatenate(list(attributes.values()), 1, dtype=np.float32)
        self.buffers[0].fill(np.ascontiguousarray(vertices))
        self.buffers[1].fill(np.ascontiguousarray(triangles, np.uint32))
        self.nbytes = sum(buffer.nbytes for buffer in self.buffers)
        device.uploads += 1
        offset = 0
        for location, values in attributes.items():
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, values.shape[1], gl.GL_FLOAT, False, 4 * vertices.shape[1], offset)
            offset += 4 * values.shape[1]

    def _bind(self) -> None:
        self.device.vertex_array = self
        self.device.gl.glBindVertexArray(self.id)

    def draw(self, first: int, triangles: int, instances: int) -> None:
        """Draw instances of a run of triangles."""
        device = self.device
        if device.vertex_array is not self:
            self._bind()
        device.draw_calls += 1
        device.triangles += triangles * instances
        start = c_void_p(12 * first) if first else None
        device.gl.glDrawElementsInstanced(
            gl.GL_TRIANGLES, int(3 * triangles), gl.GL_UNSIGNED_INT, start, int(instances)
        )
        device.waiting_triangles += triangles * instances
        if device.waiting_triangles >= _WORTH_STARTING and device.info.software:
            device.waiting_triangles = 0
            device.gl.glFlush()  # its threads fill these triangles while this one sorts the next

    def draw_strip(self, corners: int) -> None:
        """Draw a strip whose corners the vertex shader makes up."""
        if self.device.vertex_array is not self:
            self._bind()
        self.device.cull(None)
        self.device.draw_calls += 1
        self.device.triangles += corners - 2
        self.device.gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, corners)

    def _release(self) -> None:
        super()._release()
        for buffer in self.buffers:
            buffer.delete()
