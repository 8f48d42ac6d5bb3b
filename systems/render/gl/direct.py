"""GL's functions without ctypes' conversion of their arguments, which is two thirds of what a call costs."""

from __future__ import annotations

import ctypes
import sys
from functools import lru_cache
from typing import Any

from tain.systems.render.gl.context import gl

Call = tuple[Any, tuple[Any, ...]]

_UNCONVERTED = ctypes.CFUNCTYPE(None)
_SMALL_INTEGERS = (ctypes.c_int, ctypes.c_uint, ctypes.c_ubyte)
# The frequent ones. Give them Python's own integers, and not numpy's; a pointer is a `c_void_p` or None.
_TAKE_INTEGERS = frozenset(
    [
        *("glEnable", "glDisable", "glPixelStorei", "glCullFace", "glFrontFace", "glClear", "glClearStencil"),
        *("glDepthFunc", "glDepthMask", "glColorMask", "glStencilFunc", "glStencilMask", "glStencilOp"),
        *("glBindFramebuffer", "glBindSampler", "glBindTexture", "glBindVertexArray"),
        *("glActiveTexture", "glUseProgram", "glUniform1i", "glDrawElementsInstanced"),
    ]
)


class DirectGL:
    """Stands in for the GL module."""

    def __getattr__(self, name: str) -> Any:
        function = getattr(gl, name)
        if name in _TAKE_INTEGERS and _is_plain(function):
            function = _unconverted(function)
        setattr(self, name, function)
        return function


def converted(function: Any, arguments: tuple[Any, ...]) -> Call:
    """A call of one of pyglet's functions, with its arguments already as C takes them."""
    if not _is_plain(function):
        return function, arguments
    values = [
        int(value) if kind in _SMALL_INTEGERS else kind.from_param(value)
        for kind, value in zip(function.argtypes, arguments, strict=True)
    ]
    return _unconverted(function), tuple(values)


def _is_plain(function: Any) -> bool:
    """On Windows, and while errors are checked, pyglet's functions are more than an address."""
    return sys.platform != "win32" and hasattr(function, "argtypes") and not function.errcheck


def _unconverted(function: Any) -> Any:
    return _function_at(ctypes.c_void_p.from_buffer(function).value)


@lru_cache
def _function_at(address: int) -> Any:
    return _UNCONVERTED(address)
