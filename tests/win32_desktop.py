"""Does on Windows what xdotool does on X11, so that the window's tests run on both. It uses the real desktop."""

import ctypes
from contextlib import suppress
from ctypes import wintypes
from pathlib import Path

import numpy as np

user32 = ctypes.WinDLL("user32")
STARTUP = str(Path(__file__).with_name("windows") / "startup")

# By X11's name: the virtual key, the scan code, and whether that is an extended one.
KEYS = {
    **{f"F{number}": (0x6F + number, 0, False) for number in range(1, 13)},
    **{"Return": (0x0D, 0x1C, False), "Escape": (0x1B, 0x01, False), "space": (0x20, 0x39, False)},
    **{"shift": (0xA0, 0x2A, False), "alt": (0xA4, 0x38, False), "bracketleft": (0xDB, 0x1A, False)},
    **{"Left": (0x25, 0x4B, True), "Up": (0x26, 0x48, True), "Right": (0x27, 0x4D, True), "Down": (0x28, 0x50, True)},
    **{"Home": (0x24, 0x47, True), "End": (0x23, 0x4F, True), "Prior": (0x21, 0x49, True)},
    "ctrl": (0xA2, 0x1D, False),
    "KP_End": (0x23, 0x4F, False),
}
MOVE, LEFT_DOWN, LEFT_UP, WHEEL = 0x1, 0x2, 0x4, 0x800
MINIMISE, RESTORE = 6, 9


def perform(*words):
    """A chain of xdotool's commands for the keyboard and the mouse."""
    words = [word for word in map(str, words) if word != "--"]
    while words:
        command = words.pop(0)
        if command == "key":
            while words:
                names = words.pop(0).split("+")
                for name, down in [(name, True) for name in names] + [(name, False) for name in reversed(names)]:
                    _key(name, down)
        elif command in ("keydown", "keyup"):
            _key(words.pop(0), command == "keydown")
        elif command == "mousemove":
            user32.SetCursorPos(int(words.pop(0)), int(words.pop(0)))
            user32.mouse_event(MOVE, 0, 0, 0, 0)
        elif command == "mousemove_relative":
            for axis in np.eye(2, dtype=int):
                distance = int(words.pop(0))
                for _ in range(abs(distance)):  # a pixel at a time, since Windows speeds longer moves up
                    user32.mouse_event(MOVE, *(axis * np.sign(distance)).tolist(), 0, 0)
        else:
            events = {
                "mousedown 1": [LEFT_DOWN],
                "mouseup 1": [LEFT_UP],
                "click 1": [LEFT_DOWN, LEFT_UP],
                "click 4": [WHEEL],
            }
            for event in events[f"{command} {words.pop(0)}"]:
                user32.mouse_event(event, 0, 0, 120 * (event == WHEEL), 0)


def _key(name, down):
    virtual_key, scan_code, extended = KEYS.get(name) or (ord(name.upper()), 0, False)
    user32.keybd_event(virtual_key, scan_code or user32.MapVirtualKeyW(virtual_key, 0), extended | 2 * (not down), 0)


def shown_frames(folder):
    """The last picture of a game that has STARTUP on its path, in a list, which is empty while it cannot be read."""
    with suppress(FileNotFoundError, PermissionError):
        return [np.load(folder / "frame.npy")[::-1, :, :3].astype(int)]
    return []


class Window:
    """The visible window of pyglet's, whichever that is at each call."""

    @property
    def handle(self):
        found = []

        @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
        def note(handle, _):
            kind = ctypes.create_unicode_buffer(64)
            user32.GetClassNameW(wintypes.HWND(handle), kind, len(kind))
            if kind.value.startswith("GenericAppClass") and user32.IsWindowVisible(wintypes.HWND(handle)):
                found.append(wintypes.HWND(handle))
            return True

        user32.EnumWindows(note, 0)
        return found[0] if found else None

    def box(self):
        handle, corner, inside = self.handle, wintypes.POINT(), wintypes.RECT()
        if not (handle and user32.GetClientRect(handle, ctypes.byref(inside))):
            return None
        user32.ClientToScreen(handle, ctypes.byref(corner))
        return corner.x, corner.y, inside.right, inside.bottom

    def title(self):
        text = ctypes.create_unicode_buffer(256)
        user32.GetWindowTextW(self.handle, text, len(text))
        return text.value

    def focus(self):
        user32.SetForegroundWindow(self.handle)

    def resize(self, width, height):
        whole, (_, _, inner_width, inner_height) = wintypes.RECT(), self.box()
        user32.GetWindowRect(self.handle, ctypes.byref(whole))
        size = (whole.right - whole.left - inner_width + width, whole.bottom - whole.top - inner_height + height)
        user32.MoveWindow(self.handle, whole.left, whole.top, *size, True)

    def minimise(self):
        user32.ShowWindow(self.handle, MINIMISE)

    def restore(self):
        user32.ShowWindow(self.handle, RESTORE)
        self.focus()
