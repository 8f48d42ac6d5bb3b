"""GL calls, noted as they are made so that they can be made again without the Python that chose them."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any

from tain.systems.render.gl.context import gl
from tain.systems.render.gl.device import Device

Call = tuple[Any, tuple[Any, ...]]

_BARE = ctypes.CFUNCTYPE(None)
_SMALL_INTEGERS = (ctypes.c_int, ctypes.c_uint, ctypes.c_ubyte)


class _Tap:
    """Stands in for the GL module, and notes each call on its way through."""

    def __init__(self, calls: list[Call]) -> None:
        self._calls = calls

    def __getattr__(self, name: str) -> Callable[..., None]:
        function, note = getattr(gl, name), self._calls.append

        def call(*arguments: Any) -> None:
            note((function, arguments))
            function(*arguments)

        setattr(self, name, call)
        return call


class Recording:
    """The calls that go through `Device.gl`: state, bindings, uniforms, clears and draws, but no uploads.

    It assumes no state, and holds for as long as no object is deleted.
    """

    def __init__(self, device: Device) -> None:
        self.device = device
        self.calls: list[Call] = []
        self._draw_calls = self._triangles = 0

    @contextmanager
    def taking(self) -> Iterator[None]:
        """Note what is drawn in this block."""
        device = self.device
        draw_calls, triangles = device.draw_calls, device.triangles
        device.forget_all()
        device.gl = _Tap(self.calls)
        try:
            yield
        finally:
            device.gl = gl
        self._draw_calls, self._triangles = device.draw_calls - draw_calls, device.triangles - triangles

    def replay(self) -> None:
        """Draw it again."""
        device = self.device
        device.forget_all()
        for function, arguments in self._converted:
            function(*arguments)
        device.draw_calls += self._draw_calls
        device.triangles += self._triangles

    @cached_property
    def _converted(self) -> list[Call]:
        return [_converted(function, arguments) for function, arguments in self.calls]


def _converted(function: Any, arguments: tuple[Any, ...]) -> Call:
    """A call whose arguments are already as C takes them, since converting is two thirds of what ctypes costs."""
    # On Windows, and while errors are checked, pyglet's functions are more than an address.
    if sys.platform == "win32" or not hasattr(function, "argtypes") or function.errcheck:
        return function, arguments
    values = [
        int(value) if kind in _SMALL_INTEGERS else kind.from_param(value)
        for kind, value in zip(function.argtypes, arguments, strict=True)
    ]
    return _bare(ctypes.c_void_p.from_buffer(function).value), tuple(values)


@lru_cache
def _bare(address: int) -> Any:
    return _BARE(address)
