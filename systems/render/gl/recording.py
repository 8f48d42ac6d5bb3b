"""GL calls, noted as they are made so that they can be made again without the Python that chose them."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import starmap
from operator import call
from typing import Any

from tain.systems.render.gl.context import gl
from tain.systems.render.gl.device import CLEARING, Device, Pipeline
from tain.systems.render.gl.direct import converted

Call = tuple[str, tuple[Any, ...]]


class _Tap:
    """Stands in for the GL module, and notes each call on its way through."""

    def __init__(self, calls: list[Call]) -> None:
        self._calls = calls

    def __getattr__(self, name: str) -> Callable[..., None]:
        function, note = getattr(gl, name), self._calls.append

        def noted(*arguments: Any) -> None:
            note((name, arguments))
            function(*arguments)

        setattr(self, name, noted)
        return noted


class RecordedCalls:
    """The calls that go through `Device.gl`: state, bindings, uniforms, clears and draws, but no uploads.

    It assumes no state but the pipeline that it starts by asking for, and holds for as long as no object is deleted.
    """

    def __init__(self, device: Device) -> None:
        self.device = device
        self.calls: list[Call] = []
        self._draw_calls = self._triangles = 0
        self._last_pipeline: Pipeline | None = None

    @contextmanager
    def taking(self) -> Iterator[None]:
        """Note what is drawn in this block."""
        device = self.device
        draw_calls, triangles = device.draw_calls, device.triangles
        device.apply(CLEARING)
        device.assume_only(CLEARING)
        untapped, device.gl = device.gl, _Tap(self.calls)
        try:
            yield
        finally:
            device.gl = untapped
        self._last_pipeline = device.pipeline
        self._draw_calls, self._triangles = device.draw_calls - draw_calls, device.triangles - triangles

    def replay(self) -> None:
        """Draw it again."""
        device = self.device
        device.apply(CLEARING)
        device.assume_only(self._last_pipeline)
        deque(starmap(call, self._converted), maxlen=0)  # a loop that runs no Python
        device.draw_calls += self._draw_calls
        device.triangles += self._triangles

    @cached_property
    def _converted(self) -> list[tuple[Any, ...]]:
        return [(function, *values) for function, values in starmap(converted, self.calls)]
