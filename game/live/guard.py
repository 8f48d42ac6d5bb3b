"""Interrupting an endless loop in a level, from another thread, at no cost to code that ends."""

from __future__ import annotations

import ctypes
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, sleep
from types import FrameType

from tain.scripts.faults import is_users

_DEBUGGERS = ("bdb", "pdb", "ipdb", "pudb", "debugpy", "pydevd", "_pydevd")
_TICK = 0.05
_STOPPED = 1.0  # a tick this long means that the whole process was stopped: by a debugger, or a closed lid


class Stuck(BaseException):
    """Raised inside code that has run too long. It is no `Exception`, so that the loop cannot swallow it."""

    def __str__(self) -> str:
        return "this ran for too long and was interrupted. Look for a loop that never ends"


class Guard:
    """Runs a user's code so that no mistake in it ends or hangs the program. Close it to end its thread."""

    def __init__(self) -> None:
        self._deadline: float | None = None
        self._seconds, self._started, self._thread_id = 0.0, 0.0, 0
        self._firing = False
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="tain guard", daemon=True)
        self._thread.start()

    def run(self, seconds: float, action: Callable[..., object], *arguments: object) -> BaseException | None:
        """Call something, and return what it raised: `Stuck` after `seconds`, not counting a debugger's stops."""
        self._seconds, self._started, self._thread_id = seconds, monotonic(), threading.get_ident()
        try:
            try:
                self._deadline = monotonic() + seconds
                action(*arguments)
            finally:
                self._deadline = None
                while self._firing:  # an interruption that is on its way must land here
                    sleep(0)
                self._deadline = None  # which the other thread may have just moved
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return error
        return None

    @contextmanager
    def allow(self, seconds: float) -> Iterator[None]:
        """Give a part of what is running this long, which then does not count against the rest."""
        if self._deadline is None:
            yield
            return
        left, self._deadline = self._deadline - monotonic(), monotonic() + seconds
        try:
            yield
        finally:
            self._deadline = monotonic() + max(left, _STOPPED)

    def close(self) -> None:
        """End the thread."""
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        woke = monotonic()
        while not self._closed.wait(_TICK):
            slept, woke = monotonic() - woke, monotonic()
            deadline = self._deadline
            if deadline is not None and woke > self._started + 2 * _TICK:
                self._firing = True
                self._look(woke, slept)
                self._firing = False

    def _look(self, now: float, slept: float) -> None:
        frames, deadline = _guarded_frames(sys._current_frames().get(self._thread_id)), self._deadline
        if deadline is None:
            return
        if slept > _STOPPED or any(frame.f_globals.get("__name__", "").startswith(_DEBUGGERS) for frame in frames):
            self._deadline = max(deadline, now + self._seconds)
        elif now > deadline and any(is_users(Path(frame.f_code.co_filename)) for frame in frames):
            self._deadline = now + _STOPPED  # and again, if a bare `except` catches it
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread_id), ctypes.py_object(Stuck))


def _guarded_frames(frame: FrameType | None) -> list[FrameType]:
    """The calls under way inside `Guard.run`. A debugger that only started the program is further up."""
    frames: list[FrameType] = []
    while frame is not None:
        if frame.f_code is Guard.run.__code__:
            return frames
        frames.append(frame)
        frame = frame.f_back
    return []
