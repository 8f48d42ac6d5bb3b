"""Plays levels in a real window on a virtual screen, with real key presses. Every wait is for a condition.

On Windows, the desktop stands in for that screen.
"""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import ImageColor, ImageGrab

from tain.window.sheet import CARD

ON_WINDOWS = sys.platform == "win32"
if ON_WINDOWS:
    import win32_desktop

needs_signals = pytest.mark.skipif(ON_WINDOWS, reason="Windows has no signals to stop or end another process with")

DEADLINE = 30  # seconds; only a failing test waits this long


@contextmanager
def virtual_display(size="1024x768", dpi=None):
    """Run Xvfb and give its name, such as ":1". Without Xvfb the test is skipped, but never in CI."""
    if ON_WINDOWS:
        if dpi:
            pytest.skip("a program cannot set the scale of Windows' desktop")
        yield ""
        return
    if not all(map(shutil.which, ("Xvfb", "xdotool", "setxkbmap"))):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("window tests need Xvfb, xdotool and setxkbmap")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            assert number, "Xvfb did not start"
            if dpi:
                environment = {**os.environ, "DISPLAY": f":{number}"}
                subprocess.run([sys.executable, "-c", _SET_DPI, f"Xft.dpi:\t{dpi}\n"], env=environment, check=True)
            yield f":{number}"
        finally:
            server.terminate()


# What xrdb does, without needing it: replace the root window's RESOURCE_MANAGER (atom 23), a STRING (atom 31).
_SET_DPI = """
import ctypes, sys
from pyglet.libs.x11 import xlib
display, text = xlib.XOpenDisplay(None), sys.argv[1].encode()
data = ctypes.cast(text, ctypes.POINTER(ctypes.c_ubyte))
xlib.XChangeProperty(display, xlib.XDefaultRootWindow(display), 23, 31, 8, xlib.PropModeReplace, data, len(text))
xlib.XCloseDisplay(display)
"""


class X11Window:
    """The visible window that has a name, whichever that is at each call."""

    def __init__(self, xdotool):
        self._xdotool = xdotool

    def _run(self, command, *arguments):
        return self._xdotool("search", "--onlyvisible", "--name", ".", command, *arguments, check=False).strip()

    def _geometry(self):
        return dict(line.split("=") for line in self._run("getwindowgeometry", "--shell").splitlines())

    def box(self):
        fields = self._geometry()
        return tuple(int(fields[name]) for name in ("X", "Y", "WIDTH", "HEIGHT")) if fields else None

    def title(self):
        return self._run("getwindowname")

    def focus(self):
        """A window manager's job."""
        self._run("windowfocus")

    def resize(self, width, height):
        self._run("windowsize", "%1", width, height)

    def minimise(self):
        self._hidden = self._geometry()["WINDOW"]
        self._xdotool("windowunmap", "--sync", self._hidden)

    def restore(self):
        self._xdotool("windowmap", "--sync", self._hidden, "windowfocus", self._hidden)


class Game:
    """`python ARGUMENTS` running in `folder`, once its window shows the game. Use it in a `with`."""

    def __init__(self, display, folder, *arguments, waits_for_game=True, program=sys.executable):
        self.display, self.folder, self._waits_for_game = display, folder, waits_for_game
        self._environment = {**os.environ, "DISPLAY": display, "PYGLET_AUDIO": "silent", "PYTHONUTF8": "1"}
        self._environment.pop("PYGLET_HEADLESS", None)
        if ON_WINDOWS:
            self._environment["PYTHONPATH"] = win32_desktop.STARTUP
        self._arguments, self._log = list(map(str, [program, *arguments])), folder / "terminal.log"
        (folder / "frame.npy").unlink(missing_ok=True)
        self.window = win32_desktop.Window() if ON_WINDOWS else X11Window(self.xdotool)

    @classmethod
    def play(cls, display, folder, *arguments):
        """`tain play ARGUMENTS`."""
        return cls(display, folder, "-m", "tain", "play", *arguments)

    def __enter__(self):
        self.xdotool("mousemove", 1000, 760)
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                self._arguments, cwd=self.folder, env=self._environment, stdout=log, stderr=log
            )
        try:
            if self._waits_for_game:
                self.until(self._shows_game, "the first frame")
                if ON_WINDOWS:
                    self.window.focus()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()

    def _shows_game(self):
        """Whether the window is past black and past the progress bar."""
        picture = self.picture() if self.box() else np.zeros(1)
        return picture.any() and tuple(picture[0, 0]) != ImageColor.getrgb(CARD)

    @property
    def terminal(self):
        """All that it has printed."""
        return self._log.read_text(encoding="utf-8")

    def until(self, condition, what="the condition"):
        """Wait until `condition()` is true, and return its value."""
        deadline = time.monotonic() + DEADLINE
        while not (value := condition()):
            assert self.process.poll() is None, f"the game ended while waiting for {what}:\n{self.terminal}"
            assert time.monotonic() < deadline, f"gave up waiting for {what}:\n{self.terminal}"
            time.sleep(0.02)
        return value

    def status(self):
        """Wait for the game to end, and return its exit status."""
        return self.process.wait(DEADLINE)

    def xdotool(self, *arguments, check=True):
        if ON_WINDOWS:
            return win32_desktop.perform(*arguments)
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self._environment, capture_output=True, text=True, check=check).stdout

    def key(self, *keys):
        """Press and release keys, by their X names: "Return", "F5", "alt+Return"."""
        self.xdotool("key", *keys)

    @contextmanager
    def holding(self, key):
        self.xdotool("keydown", key)
        try:
            yield
        finally:
            self.xdotool("keyup", key)

    def point(self, x, y):
        """Move the pointer to a pixel of the window."""
        left, top, _, _ = self.box()
        self.xdotool("mousemove", left + x, top + y)

    def click(self, x, y):
        self.point(x, y)
        self.xdotool("click", 1)

    def box(self):
        """The window's left, top, width and height in pixels; None while there is none."""
        return self.window.box()

    def picture(self):
        """What the window shows, as height x width x 3 integers."""
        left, top, width, height = self.until(self.box, "a window")
        if ON_WINDOWS:
            return self.until(lambda: win32_desktop.shown_frames(self.folder), "a picture")[0]
        return np.asarray(ImageGrab.grab((left, top, left + width, top + height), xdisplay=self.display), int)

    def screen_size(self):
        return list(ImageGrab.grab(xdisplay=self.display or None).size)
