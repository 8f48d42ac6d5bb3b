"""GL's functions without ctypes' conversion of their arguments, which is two thirds of what a call costs."""

from __future__ import annotations

import ctypes
import sys
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from tain.systems.render.gl.context import gl

# Other threads may run during these. The rest take less time than it does to let them.
_SLOW = ("glDrawArrays", "glDrawElementsInstanced", "glClear", "glClearBufferfv", "glFlush")
_SMALL_INTEGERS = (ctypes.c_int, ctypes.c_uint, ctypes.c_ubyte)
# The frequent ones. Give them Python's own integers, and not numpy's; a pointer is a ctypes object or None.
_TAKE_INTEGERS = frozenset(
    [
        *("glEnable", "glDisable", "glPixelStorei", "glCullFace", "glFrontFace", "glClear", "glClearStencil"),
        *("glDepthFunc", "glDepthMask", "glColorMask", "glStencilFunc", "glStencilMask", "glStencilOp"),
        *("glBindFramebuffer", "glBindSampler", "glBindTexture", "glBindVertexArray"),
        *("glActiveTexture", "glUseProgram", "glUniform1i", "glDrawElementsInstanced"),
        *("glUniform1fv", "glUniform2fv", "glUniform3fv", "glUniform4fv", "glUniform1iv", "glBlendFuncSeparate"),
    ]
)


def direct_gl() -> Any:
    """What stands in for the GL module."""
    unconverted = {name: _unconverted(name) for name in _TAKE_INTEGERS if _is_plain(getattr(gl, name))}
    return SimpleNamespace(**vars(gl) | unconverted)


def converted(name: str, arguments: tuple[Any, ...]) -> tuple[Any, tuple[Any, ...]]:
    """The function and the arguments for a call, with those already as C takes them."""
    function = getattr(gl, name)
    if not _is_plain(function):
        return function, arguments
    values = [
        int(value) if kind in _SMALL_INTEGERS else kind.from_param(value)
        for kind, value in zip(function.argtypes, arguments, strict=True)
    ]
    return _unconverted(name), tuple(values)


def _is_plain(function: Any) -> bool:
    """On Windows, and while errors are checked, pyglet's functions are more than an address."""
    return sys.platform != "win32" and hasattr(function, "argtypes") and not function.errcheck


@lru_cache
def _unconverted(name: str) -> Any:
    prototype = (ctypes.CFUNCTYPE if name in _SLOW else ctypes.PYFUNCTYPE)(None)
    return prototype(ctypes.c_void_p.from_buffer(getattr(gl, name)).value or 0)
