"""Interrupting an endless loop in a level, from another thread, at no cost to code that ends."""

from __future__ import annotations

import ctypes
import sys
import threading
from time import monotonic
from types import FrameType

_DEBUGGERS = ("bdb", "pdb", "ipdb", "pudb", "debugpy", "pydevd", "_pydevd")
_TICK = 0.05


class Stuck(BaseException):
    """Raised inside code that has run too long. It is no `Exception`, so that the loop cannot swallow it."""

    def __str__(self) -> str:
        return "this ran for too long and was interrupted. Look for a loop that never ends"


class Guard:
    """`with guard.within(seconds):` raises `Stuck` in the block if it takes longer, not counting a debugger's stops."""

    def __init__(self) -> None:
        self._deadline: float | None = None
        self._seconds, self._thread_id, self._fired = 0.0, 0, False
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._watch, name="tain guard", daemon=True)
        self._thread.start()

    def within(self, seconds: float) -> Guard:
        """Set the time for the next block."""
        self._seconds = seconds
        return self

    def __enter__(self) -> None:
        self._thread_id, self._deadline = threading.get_ident(), monotonic() + self._seconds

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._deadline = None
            if self._fired:
                self._fired = False
                _raise_in(self._thread_id, None)  # in case it has yet to land

    def close(self) -> None:
        """End the thread."""
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        woke = monotonic()
        while not self._closed.wait(_TICK):
            slept, woke = monotonic() - woke, monotonic()
            with self._lock:
                if self._deadline is None or woke < self._deadline - self._seconds + _TICK:
                    continue
                # If this thread overslept, the whole process was stopped: by a debugger, or a closed lid.
                if slept > 1 or _in_debugger(sys._current_frames().get(self._thread_id)):
                    self._deadline = woke + self._seconds
                elif woke > self._deadline:
                    self._deadline, self._fired = woke + 1, True  # and again, if a bare `except` catches it
                    _raise_in(self._thread_id, Stuck)


def _raise_in(thread_id: int, error: type[BaseException] | None) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread_id), error and ctypes.py_object(error))


def _in_debugger(frame: FrameType | None) -> bool:
    """Whether a debugger has stopped the guarded code. One that only started the program is further up."""
    while frame is not None and not (module := frame.f_globals.get("__name__", "")).startswith("tain.live"):
        if module.startswith(_DEBUGGERS):
            return True
        if module == "tain.loop":
            break
        frame = frame.f_back
    return False
