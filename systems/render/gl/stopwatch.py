"""Times the device's own work, which goes on after the calls for it have returned."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from tain.systems.render.gl.context import gl


class Stopwatch:
    """Never waits for the device, so a reading comes a frame or two late. It needs a current context.

    Attributes:
        seconds: The latest reading.
    """

    def __init__(self) -> None:
        self.seconds = 0.0
        self._query, self._pending = gl.GLuint(), False
        gl.glGenQueries(1, self._query)

    @contextmanager
    def timing(self) -> Iterator[None]:
        """Time what is drawn in this block, unless the last reading is still to come."""
        if self._pending and self._answer(gl.GL_QUERY_RESULT_AVAILABLE):
            self.seconds, self._pending = self._answer(gl.GL_QUERY_RESULT) * 1e-9, False
        if self._pending:
            yield
            return
        gl.glBeginQuery(gl.GL_TIME_ELAPSED, self._query)
        try:
            yield
        finally:
            gl.glEndQuery(gl.GL_TIME_ELAPSED)
            self._pending = True

    def _answer(self, question: int) -> int:
        answer = gl.GLuint64()
        gl.glGetQueryObjectui64v(self._query, question, answer)
        return answer.value
