"""A GL context: its state, applied only where it differs, and a count of what lives in it."""

from __future__ import annotations

import ctypes
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from tain.systems.render.gl.context import gl, open_window
from tain.systems.render.gl.direct import direct_gl
from tain.systems.views.view import Box

_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render")
_DEPTH_TESTS = {"less": gl.GL_LESS, "less_equal": gl.GL_LEQUAL, "always": gl.GL_ALWAYS}
_STENCIL_STEPS = {"raise": gl.GL_INCR, "lower": gl.GL_DECR}
_BLENDS = {
    "keep": (gl.GL_ONE, gl.GL_SRC1_COLOR, gl.GL_ONE, gl.GL_ZERO),  # see mesh.frag; alpha is left free for distances
    "keep_alpha": (gl.GL_ONE, gl.GL_SRC1_COLOR, gl.GL_ONE, gl.GL_SRC1_ALPHA),  # see particle.frag
    "dim": (gl.GL_ZERO, gl.GL_ONE_MINUS_SRC_COLOR, gl.GL_ZERO, gl.GL_ONE),
    "sprite": (gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE),
}
_MAX_ANISOTROPY = 0x84FF
_Color = gl.GLfloat * 4
_hidden_window: Any = None  # one context serves every off-screen renderer


@dataclass(frozen=True, eq=False, slots=True)
class Pipeline:
    """Fixed-function state, applied whole."""

    depth: str | None = "less"  # the test; None is no depth buffer at all
    writes_depth: bool = True
    writes_color: bool = True
    blend: str | None = None
    stencil: str | None = None  # "test", "raise" or "lower"; each passes only at the current level
    bias: tuple[float, float] | None = None
    clamps_depth: bool = False
    encodes: bool = True  # linear light to sRGB, on a target that holds sRGB


CLEARING = Pipeline()
FLAT = Pipeline(depth=None)
RAW = Pipeline(depth=None, encodes=False)


class DeviceInfo(NamedTuple):
    """The GL device that a renderer draws with."""

    name: str
    vendor: str
    version: str
    software: bool
    most_samples: int


def _calls(state: Pipeline) -> dict[str, tuple[str, tuple[Any, ...]]]:
    """The GL call that sets each part of a pipeline. A part that has no effect in it is left out."""
    switches = {
        gl.GL_DEPTH_TEST: state.depth,
        gl.GL_BLEND: state.blend,
        gl.GL_STENCIL_TEST: state.stencil,
        gl.GL_POLYGON_OFFSET_FILL: state.bias,
        gl.GL_DEPTH_CLAMP: state.clamps_depth,
        gl.GL_FRAMEBUFFER_SRGB: state.encodes,
    }
    calls: dict[str, tuple[str, tuple[Any, ...]]] = {
        str(name): ("glEnable" if on else "glDisable", (name,)) for name, on in switches.items()
    }
    calls["writes_depth"] = "glDepthMask", (state.writes_depth,)
    calls["writes_color"] = "glColorMask", (state.writes_color,) * 4
    # With writes masked, a shader that discards still gets its early stencil test.
    calls["writes_stencil"] = "glStencilMask", (0 if state.stencil == "test" else 0xFF,)
    calls["stencil"] = "glStencilOp", (gl.GL_KEEP, gl.GL_KEEP, _STENCIL_STEPS.get(state.stencil or "", gl.GL_KEEP))
    if state.depth:
        calls["depth"] = "glDepthFunc", (_DEPTH_TESTS[state.depth],)
    if state.blend:
        calls["blend"] = "glBlendFuncSeparate", _BLENDS[state.blend]
    if state.bias:
        calls["bias"] = "glPolygonOffset", state.bias
    return calls


@lru_cache(maxsize=1024)
def _transition(old: Pipeline | None, new: Pipeline) -> list[tuple[str, tuple[Any, ...]]]:
    """The calls that take GL from one pipeline, or from any state, to another."""
    before = _calls(old) if old else {}
    return [call for part, call in _calls(new).items() if call != before.get(part)]


def integer(name: int) -> int:
    """One of GL's limits."""
    value = gl.GLint()
    gl.glGetIntegerv(name, value)
    return value.value


class Device:
    """Owns GL objects and remembers bindings. `begin` forgets them, as others may have used the context.

    Attributes:
        gl: What state, bindings, uniforms and draws go through, so that a `Recording` can note them.
        uniforms: For each program, the values that it is known to have.
        waiting_triangles: About how many have been drawn since the driver was last told to start on them.
    """

    def __init__(self, window: Any = None) -> None:
        global _hidden_window
        if window is None:
            window = _hidden_window = _hidden_window or open_window(width=1, height=1, visible=False)
        self.window = window
        self.objects: set[Any] = set()
        self.gl: Any = direct_gl()
        self.uniforms: defaultdict[Resource, dict[str, Any]] = defaultdict(dict)
        self.draw_calls = self.triangles = self.uploads = self.deletions = 0
        self.begin()
        name, vendor, version = (
            ctypes.string_at(gl.glGetString(what)).decode(errors="replace")
            for what in (gl.GL_RENDERER, gl.GL_VENDOR, gl.GL_VERSION)
        )
        samples = min(integer(gl.GL_MAX_COLOR_TEXTURE_SAMPLES), integer(gl.GL_MAX_DEPTH_TEXTURE_SAMPLES))
        self.info = DeviceInfo(name, vendor, version, any(word in name.lower() for word in _SOFTWARE), max(samples, 1))
        self.largest_texture = integer(gl.GL_MAX_TEXTURE_SIZE)
        self.most_samplers = integer(gl.GL_MAX_TEXTURE_IMAGE_UNITS)
        anisotropic = window.context.get_info().have_extension("GL_EXT_texture_filter_anisotropic")
        self.most_anisotropy = integer(_MAX_ANISOTROPY) if anisotropic else 1
        self.has_grey_srgb = window.context.get_info().have_extension("GL_EXT_texture_sRGB_R8")
        self.block_alignment = integer(gl.GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT)

    def begin(self) -> None:
        """Make the context current, and set the state that never changes."""
        if gl.current_context is not self.window.context:
            self.window.switch_to()
        for capability in (gl.GL_SCISSOR_TEST, gl.GL_CLIP_DISTANCE0, gl.GL_TEXTURE_CUBE_MAP_SEAMLESS):
            self.gl.glEnable(capability)
        self.gl.glDisable(gl.GL_DITHER)
        self.gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
        self.gl.glPixelStorei(gl.GL_PACK_ALIGNMENT, 1)
        self.forget()

    def forget(self) -> None:
        """Assume nothing about what is bound, as after an object has been deleted."""
        self.pipeline: Pipeline | None = None
        self.waiting_triangles = 0
        self._level = -1
        self._faces: tuple[str | None, bool] | None = None
        self._scissor: Box | None = None
        self._depths: tuple[float, float] | None = None
        self.program: Resource | None = None
        self.vertex_array: Resource | None = None
        self.framebuffer: Resource | None = None
        self._second_clip: bool | None = None
        self.textures: dict[int, Any] = {}
        self.samplers: dict[int, Any] = {}

    def assume_only(self, pipeline: Pipeline | None) -> None:
        """Take it that GL has this pipeline, and assume nothing else: not even the values that programs have."""
        self.forget()
        self.pipeline = pipeline
        self.uniforms.clear()

    def apply(self, new: Pipeline, level: int = 0) -> None:
        """Draw with this state from now on, at this stencil level."""
        old = self.pipeline
        if new.stencil and level != self._level:
            self._level = level
            self.gl.glStencilFunc(gl.GL_EQUAL, int(level), 0xFF)
        if new is old:
            return
        self.pipeline = new
        for name, arguments in _transition(old, new):
            getattr(self.gl, name)(*arguments)

    def _switch(self, capability: int, on: bool) -> None:
        (self.gl.glEnable if on else self.gl.glDisable)(capability)

    def cull(self, side: str | None, clockwise: bool = False) -> None:
        """Drop "back" or "front" faces or none, and say which way round the front is."""
        old, new = self._faces, (side, clockwise)
        if new != old:
            self._faces = new
            if old is None or side != old[0]:
                self._switch(gl.GL_CULL_FACE, side is not None)
                self.gl.glCullFace(gl.GL_FRONT if side == "front" else gl.GL_BACK)
            if old is None or clockwise != old[1]:
                self.gl.glFrontFace(gl.GL_CW if clockwise else gl.GL_CCW)

    def second_clip(self, on: bool) -> None:
        """Enable the second clip distance. It must be on for exactly the programs that write it."""
        if on != self._second_clip:
            self._second_clip = on
            self._switch(gl.GL_CLIP_DISTANCE1, on)

    def scissor(self, box: Box) -> None:
        """Touch no pixel outside a box."""
        if box != self._scissor:
            self._scissor = box
            self.gl.glScissor(*box)

    def viewport(self, box: Box) -> None:
        """Draw into a box, and nowhere else."""
        self.gl.glViewport(*box)
        self.scissor(box)

    def depth_range(self, depths: tuple[float, float]) -> None:
        """Use this part of the depth buffer's range."""
        if depths != self._depths:
            self._depths = depths
            self.gl.glDepthRange(*depths)

    def clear(self, color: tuple[float, ...] | None = None, depth: float | None = None, level: int = 0) -> None:
        """Within the scissor box, set colour to a linear value, and depth to a value with the stencil at a level."""
        self.apply(CLEARING)
        if color is not None:
            self.gl.glClearBufferfv(gl.GL_COLOR, 0, _Color(*color))
        if depth is not None:
            self.gl.glClearDepth(depth)
            self.gl.glClearStencil(int(level))
            self.gl.glClear(gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)

    def close(self) -> None:
        """Delete every object."""
        if self.objects and self.window.context is not None:
            self.begin()
            for each in list(self.objects):
                each.delete()
        self.objects.clear()


class Resource:
    """One GL object, which lives until `delete` or until its device closes."""

    nbytes = 0

    def __init__(self, device: Device, generate: Any = None, destroy: Any = None) -> None:
        self.device, self._destroy = device, destroy
        self.id = 0
        if generate:
            made = gl.GLuint()
            generate(1, made)
            self.id = made.value
        device.objects.add(self)

    def _release(self) -> None:
        self._destroy(1, gl.GLuint(self.id))

    def delete(self) -> None:
        """Free it. Harmless twice."""
        if self in self.device.objects:
            self.device.objects.remove(self)
            self._release()
            self.device.deletions += 1
            self.device.forget()
