"""Gets a game's last work done, such as writing its recording, however the system ends the program."""

from __future__ import annotations

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_CONSOLE_GRACE = 20  # seconds; Windows ends the process sooner than this


@contextmanager
def taking_signals(handler: Callable[..., object]) -> Iterator[None]:
    """Handle the signals that ask a program to end, but for those that it has a handler for or was told to ignore."""
    numbers = _SIGNALS if threading.current_thread() is threading.main_thread() else []
    usual = [number for number in numbers if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler)]
    before = {number: signal.signal(number, handler) for number in usual}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


class Ending:
    """Calls `finish` once, on the main thread, before the window or the GL context is touched again."""

    def __init__(self, finish: Callable[[], None]) -> None:
        self.cause: BaseException | None = None
        """Why the game must end, unless it was asked to. `watching` raises it."""
        self._finish = finish
        self._finishing = False
        self._finished = threading.Event()

    @contextmanager
    def watching(self, window: Any) -> Iterator[None]:
        """Finish at the end of this block, or sooner if the system is about to end the process."""
        with taking_signals(self._interrupt), self._system_watch(window):
            try:
                yield
            finally:
                self._finish_once()
        if self.cause is not None:
            raise self.cause

    def _finish_once(self) -> None:
        if not self._finishing:
            self._finishing = True
            try:
                self._finish()
            finally:
                self._finished.set()

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if not self._finishing:  # a terminal that closes sends two signals, and the second must not cut the work short
            self.cause = KeyboardInterrupt()  # kept, as a call from C or a level's bare `except` would drop it
            if frame is None or frame.f_globals is not globals():  # or it would cut short the system's last call
                raise self.cause

    if sys.platform == "win32":

        @contextmanager
        def _system_watch(self, window: Any) -> Iterator[None]:
            """Windows ends the process as soon as it has answered the closing of its console, or the session's end."""
            from pyglet.libs.win32 import constants

            @ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)
            def console_event(event: int) -> bool:
                """Called on a thread of its own. Python makes signals of the two keys."""
                if event in (signal.CTRL_C_EVENT, signal.CTRL_BREAK_EVENT):
                    return False
                self.cause = KeyboardInterrupt()
                return self._finished.wait(_CONSOLE_GRACE)

            def session_end(message: int, ending: int, reason: int) -> None:
                if ending:
                    self.cause = KeyboardInterrupt()
                    self._finish_once()

            window._event_handlers[constants.WM_ENDSESSION] = session_end
            ctypes.windll.kernel32.SetConsoleCtrlHandler(console_event, True)
            try:
                yield
            finally:
                # Removing a handler waits for a call to it, which `_finished` has let return by now.
                ctypes.windll.kernel32.SetConsoleCtrlHandler(console_event, False)

    elif sys.platform == "darwin":

        @contextmanager
        def _system_watch(self, window: Any) -> Iterator[None]:
            """Cmd+Q, the Dock's Quit and logging out all post one notification, and then exit."""
            from pyglet.libs.darwin.cocoapy import CFSTR

            foundation = ctypes.CDLL("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation")
            foundation.CFNotificationCenterGetLocalCenter.restype = ctypes.c_void_p
            centre = ctypes.c_void_p(foundation.CFNotificationCenterGetLocalCenter())
            observer = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 5)(lambda *details: self._finish_once())
            name, at_once = CFSTR("NSApplicationWillTerminateNotification"), ctypes.c_long(4)
            foundation.CFNotificationCenterAddObserver(centre, observer, observer, name, None, at_once)
            try:
                yield
            finally:
                foundation.CFNotificationCenterRemoveEveryObserver(centre, observer)

    else:

        @contextmanager
        def _system_watch(self, window: Any) -> Iterator[None]:
            """When its connection is lost, Xlib calls a handler and then exits."""
            from pyglet.libs.x11 import xlib

            def connection_lost(display: object) -> None:
                try:
                    self._finish_once()
                    with suppress(OSError):
                        sys.stdout.flush()
                        print("tain: the connection to the display was lost", file=sys.stderr, flush=True)
                finally:
                    os._exit(1)  # Xlib's own exit would run the GL driver's clean-up, which needs the display

            handler = xlib.XIOErrorHandler(connection_lost)
            before = xlib.XSetIOErrorHandler(handler)
            try:
                yield
            finally:
                xlib.XSetIOErrorHandler(before)
