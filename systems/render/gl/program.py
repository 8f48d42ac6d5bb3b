"""Linked shader programs. pyglet's own cannot hold shadow or buffer samplers."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Mapping, Sequence
from typing import Any

from tain.systems.render.gl.context import gl
from tain.systems.render.gl.device import Device, Resource

# For each kind of uniform: its setter, its type in C, and its number of parts.
_KINDS: dict[int, tuple[str, Any, int]] = {
    gl.GL_FLOAT: ("glUniform1fv", gl.GLfloat, 1),
    gl.GL_FLOAT_VEC2: ("glUniform2fv", gl.GLfloat, 2),
    gl.GL_FLOAT_VEC3: ("glUniform3fv", gl.GLfloat, 3),
    gl.GL_FLOAT_VEC4: ("glUniform4fv", gl.GLfloat, 4),
    gl.GL_FLOAT_MAT3: ("glUniformMatrix3fv", gl.GLfloat, 9),
    gl.GL_INT_VEC2: ("glUniform2iv", gl.GLint, 2),
    gl.GL_INT_VEC3: ("glUniform3iv", gl.GLint, 3),
    gl.GL_INT_VEC4: ("glUniform4iv", gl.GLint, 4),
}
_ONE_INTEGER = ("glUniform1iv", gl.GLint, 1)  # also booleans and samplers


class CompileError(Exception):
    """The driver's log."""


class Program(Resource):
    """A vertex and a fragment shader. Samplers and uniform blocks are tied to `slots` by name."""

    def __init__(self, device: Device, vertex: str, fragment: str, slots: Mapping[str, int], second_clip: bool) -> None:
        super().__init__(device)
        self.id = gl.glCreateProgram()
        try:
            self._link(vertex, fragment)
        except CompileError:
            self.delete()
            raise
        self.second_clip = second_clip
        self.uniforms: dict[str, tuple[int, int]] = {}
        self.given: set[str] = set()  # the uniforms that a user's parameters last set
        self.numbers_of: object = None  # the user's shader whose parameters it has, if those are only numbers
        self.aliases: dict[str, str] = {}  # the names here of a user's uniforms, where they differ
        name, size, kind = ctypes.create_string_buffer(256), gl.GLint(), gl.GLenum()
        for index in range(_number(gl.glGetProgramiv, self.id, gl.GL_ACTIVE_UNIFORMS)):
            gl.glGetActiveUniform(self.id, index, len(name), None, size, kind, name)
            if (location := gl.glGetUniformLocation(self.id, name)) >= 0:
                self.uniforms[name.value.decode().removesuffix("[0]")] = location, kind.value
        self.pictures = {name for name, (_, kind) in self.uniforms.items() if kind == gl.GL_SAMPLER_2D}
        self._first_at = self.uniforms.get("u_first", (-1, 0))[0]
        self.use()
        for slot_name, slot in slots.items():
            self.set(slot_name, (slot,))
            block = (
                gl.glGetUniformBlockIndex(self.id, slot_name.encode())
                if slot_name.endswith("Block")
                else gl.GL_INVALID_INDEX
            )
            if block != gl.GL_INVALID_INDEX:
                gl.glUniformBlockBinding(self.id, block, slot)

    def _link(self, vertex: str, fragment: str) -> None:
        for kind, source in ((gl.GL_VERTEX_SHADER, vertex), (gl.GL_FRAGMENT_SHADER, fragment)):
            shader = gl.glCreateShader(kind)
            # Some drivers refuse anything but ASCII, even in comments.
            text = ctypes.create_string_buffer(source.encode("ascii", "replace"))
            gl.glShaderSource(shader, 1, ctypes.pointer(ctypes.cast(text, ctypes.POINTER(gl.GLchar))), None)
            gl.glCompileShader(shader)
            gl.glAttachShader(self.id, shader)
            gl.glDeleteShader(shader)  # it goes with the program
            if not _number(gl.glGetShaderiv, shader, gl.GL_COMPILE_STATUS):
                raise CompileError(_log(gl.glGetShaderInfoLog, shader))
        gl.glLinkProgram(self.id)
        if not _number(gl.glGetProgramiv, self.id, gl.GL_LINK_STATUS):
            raise CompileError(_log(gl.glGetProgramInfoLog, self.id))

    def use(self) -> None:
        """Draw with it."""
        if self.device.program is not self:
            self.device.program = self
            self.device.second_clip(self.second_clip)
            self._values = self.device.uniforms[self]
            self.device.gl.glUseProgram(self.id)

    def set(self, name: str, values: Sequence[float]) -> None:
        """Set a uniform, or an array of them, on the program in use. One that was optimised away is passed over."""
        if name in self.uniforms and self._values.get(name) != values:
            location, kind = self.uniforms[name]
            setter, number, parts = _KINDS.get(kind, _ONE_INTEGER)
            holder = number * len(values)
            held = holder.from_buffer(array("f", values)) if number is gl.GLfloat else holder(*map(round, values))
            transposed = (False,) if kind == gl.GL_FLOAT_MAT3 else ()
            getattr(self.device.gl, setter)(location, len(values) // parts, *transposed, held)
            self._values[name] = values

    def parts(self, name: str) -> int | None:
        """How many numbers a uniform takes: 0 for a picture, and None if the program does not use it."""
        if name not in self.uniforms:
            return None
        kind = self.uniforms[name][1]
        return 0 if kind == gl.GL_SAMPLER_2D else _KINDS.get(kind, _ONE_INTEGER)[2]

    def start_at(self, instance: int) -> None:
        """Set the first instance of the next draw, which GL 3.3 has no argument for."""
        if instance != self._values.get("u_first"):
            self._values["u_first"] = instance
            self.device.gl.glUniform1i(self._first_at, int(instance))

    def _release(self) -> None:
        self.device.uniforms.pop(self, None)
        gl.glUseProgram(0)
        gl.glDeleteProgram(self.id)


def _number(getter: Any, owner: int, name: int) -> int:
    value = gl.GLint()
    getter(owner, name, value)
    return value.value


def _log(getter: Any, owner: int) -> str:
    text = ctypes.create_string_buffer(8192)
    getter(owner, len(text), None, text)
    return text.value.decode(errors="replace")
