"""Plays levels in a real window on a virtual screen, with real key presses. Every wait is for a condition."""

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

DEADLINE = 30  # seconds; only a failing test waits this long


@contextmanager
def virtual_display(size="1024x768", dpi=None):
    """Run Xvfb and give its name, such as ":1". Without Xvfb the test is skipped, but never in CI."""
    if sys.platform != "linux":
        pytest.skip("drives an X11 window through Xvfb and xdotool, which only Linux programs can start")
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


class Game:
    """`python ARGUMENTS` running in `folder`, once its window shows the game. Use it in a `with`."""

    def __init__(self, display, folder, *arguments, waits_for_game=True):
        self.display, self.folder, self._waits_for_game = display, folder, waits_for_game
        self._environment = {**os.environ, "DISPLAY": display, "PYGLET_AUDIO": "silent", "PYTHONUTF8": "1"}
        self._environment.pop("PYGLET_HEADLESS", None)
        self._arguments, self._log = [sys.executable, *map(str, arguments)], folder / "terminal.log"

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
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self._environment, capture_output=True, text=True, check=check).stdout

    def on_window(self, command, *arguments):
        """Run one of xdotool's window commands. It prints nothing while there is no window."""
        return self.xdotool("search", "--onlyvisible", "--name", ".", command, *arguments, check=False).strip()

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
        fields = dict(line.split("=") for line in self.on_window("getwindowgeometry", "--shell").splitlines())
        return tuple(int(fields[name]) for name in ("X", "Y", "WIDTH", "HEIGHT")) if fields else None

    def picture(self):
        """What the window shows, as height x width x 3 integers."""
        left, top, width, height = self.until(self.box, "a window")
        return np.asarray(ImageGrab.grab((left, top, left + width, top + height), xdisplay=self.display), int)
