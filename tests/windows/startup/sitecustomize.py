"""Has a game on Windows write each picture that it shows to frame.npy. Wine shows none of them on a virtual screen."""

import ctypes
import os
from contextlib import suppress
from ctypes import wintypes

import numpy as np
from pyglet.libs.win32 import _gdi32

swap_buffers, user32 = _gdi32.SwapBuffers, ctypes.WinDLL("user32")


def write_and_swap(surface):
    from pyglet import gl

    inside, bound = wintypes.RECT(), gl.GLint()
    user32.GetClientRect(user32.WindowFromDC(surface), ctypes.byref(inside))
    pixels = np.empty((inside.bottom, inside.right, 4), np.uint8)
    gl.glGetIntegerv(gl.GL_READ_FRAMEBUFFER_BINDING, bound)
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
    gl.glReadPixels(0, 0, inside.right, inside.bottom, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, bound.value)
    np.save("frame.new.npy", pixels)
    written = False
    while not written:
        with suppress(PermissionError):  # the test is reading the one before
            os.replace("frame.new.npy", "frame.npy")
            written = True
    return swap_buffers(surface)


_gdi32.SwapBuffers = write_and_swap
