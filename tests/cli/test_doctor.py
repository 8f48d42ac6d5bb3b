"""Each of the doctor's checks, against a driver that is made to get that thing wrong."""

import sys

import numpy as np
import pytest

from tain import Renderer
from tain.cli.main import main
from tain.systems.platform import advice
from tain.systems.render.gl import device
from tain.systems.render.gl.context import gl


def swapping(monkeypatch, name, old, new):
    """Have a GL call take one value for another."""
    call = getattr(gl, name)
    monkeypatch.setattr(gl, name, lambda *arguments: call(*(new if each == old else each for each in arguments)))


def never_enabling(monkeypatch, capability):
    enable = gl.glEnable
    monkeypatch.setattr(gl, "glEnable", lambda each: gl.glDisable(each) if each == capability else enable(each))


def without_multisampling(monkeypatch):
    enable = gl.glEnable
    monkeypatch.setattr(gl, "glEnable", lambda each: (enable(each), gl.glDisable(gl.GL_MULTISAMPLE)))


def averaging_stored_values(monkeypatch):
    """Where white covers a quarter, a half or three quarters of a pixel, it gives that share of 255."""
    values, read = np.arange(256, dtype=np.uint8), Renderer.read
    values[136:139], values[187:190], values[224:227] = 64, 128, 191
    monkeypatch.setattr(Renderer, "read", lambda self: values[read(self)] if self.samples > 1 else read(self))


def not_decoding_textures(monkeypatch):
    call = gl.glTexImage2D

    def upload(kind, level, internal, *rest):
        call(kind, level, gl.GL_RGBA8 if internal == gl.GL_SRGB8_ALPHA8 and rest[-1] else internal, *rest)

    monkeypatch.setattr(gl, "glTexImage2D", upload)


def with_swapped_faces(monkeypatch):
    up, down = gl.GL_TEXTURE_CUBE_MAP_POSITIVE_Y, gl.GL_TEXTURE_CUBE_MAP_NEGATIVE_Y
    call, swapped = gl.glFramebufferTexture2D, {up: down, down: up}
    monkeypatch.setattr(gl, "glFramebufferTexture2D", lambda *given: call(*(swapped.get(each, each) for each in given)))


FAULTS = {
    "no stencil": ("Mirror", lambda patch: never_enabling(patch, gl.GL_STENCIL_TEST)),
    "no encoding": ("sRGB", lambda patch: never_enabling(patch, gl.GL_FRAMEBUFFER_SRGB)),
    "no decoding": ("sRGB", not_decoding_textures),
    "one sample": ("Antialiasing", without_multisampling),
    "averaged as sRGB": ("Antialiasing", averaging_stored_values),
    "swapped faces": ("Sky", with_swapped_faces),
    "no blending": ("Text", lambda patch: never_enabling(patch, gl.GL_BLEND)),
    "glyphs as sRGB": ("Text", lambda patch: swapping(patch, "glTexImage2D", gl.GL_R8, gl.GL_SRGB8)),
}


def examine(capsys):
    status = main(["doctor"])
    lines = capsys.readouterr().out.splitlines()[1:]
    return status, {line.split()[1]: line.split()[0] for line in lines if line[0] != " "}


def test_a_sound_driver_passes(capsys):
    status, verdicts = examine(capsys)
    assert status == 0
    assert [verdicts[topic] for topic in ("Mirror", "sRGB", "Antialiasing", "Sky", "Text")] == ["ok"] * 5


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_driver_fails(monkeypatch, capsys, fault):
    topic, spoil = FAULTS[fault]
    spoil(monkeypatch)
    monkeypatch.setattr(device, "_transition", device._transition.__wrapped__)  # its cache holds the sound GL calls
    try:
        status, verdicts = examine(capsys)
    finally:
        monkeypatch.undo()
        gl.glEnable(gl.GL_MULTISAMPLE)
    assert (status, verdicts[topic]) == (1, "FAIL")


def test_a_failing_gamepad_driver_is_only_noted(monkeypatch, capsys):
    monkeypatch.setattr("tain.systems.devices.gamepads.system_manager", lambda: 1 / 0)
    status, verdicts = examine(capsys)
    assert (status, verdicts["Gamepads"]) == (0, "note")


@pytest.mark.parametrize(
    ("system", "release", "named"),
    [
        ("win32", None, "NVIDIA"),
        ("darwin", None, "macOS"),
        ("linux", {"ID": "linuxmint", "ID_LIKE": "ubuntu debian"}, "apt install"),
        ("linux", {"ID": "fedora"}, "dnf install"),
        ("linux", {"ID": "manjaro", "ID_LIKE": "arch"}, "pacman"),
        ("linux", {"ID": "nixos"}, "Mesa"),
    ],
)
def test_advice_fits_the_system(monkeypatch, system, release, named):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr("platform.freedesktop_os_release", lambda: release)
        text = " ".join([advice.graphics_advice(), advice.audio_advice(), advice.display_advice()])
    assert named in text
    assert ("apt" in text, "DISPLAY" in text) == (named == "apt install", system == "linux")
