"""GL calls, noted as they are made so that they can be made again without the Python that chose them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from tain.systems.render.gl.context import gl
from tain.systems.render.gl.device import Device
from tain.systems.render.gl.direct import Call, converted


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
        untapped, device.gl = device.gl, _Tap(self.calls)
        try:
            yield
        finally:
            device.gl = untapped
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
        return [converted(function, arguments) for function, arguments in self.calls]
