"""`tain doctor`: what this machine has, what it lacks, and how to mend that."""

from __future__ import annotations

import platform
from collections.abc import Callable
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from typing import NamedTuple

from tain.building.errors import BUILD_ADVICE
from tain.cli import drawing_checks
from tain.cli.clips import AV_ADVICE
from tain.systems.platform.advice import INSPECTOR_ADVICE, audio_advice, display_advice, graphics_advice
from tain.systems.render.renderer import Renderer

_PICTURES = {  # each check, and what it means when it passes
    "Mirror": (drawing_checks.mirror, "a test mirror shows what it should, and stops at its edge"),
    "sRGB": (drawing_checks.srgb, "colours, textures and blending keep their brightness"),
    "Antialiasing": (drawing_checks.antialiasing, "edges are smoothed, in linear light"),
    "Sky": (drawing_checks.sky, "all six sides are in their places"),
    "Text": (drawing_checks.text, "letters are drawn as the font has them"),
}
_EXTRAS = {  # each one's name, its package, and what to do without it
    "Inspector": ("inspector", "imgui-bundle", f"{INSPECTOR_ADVICE} in a game."),
    "Building": ("build", "pyinstaller", f"For `tain build`, {BUILD_ADVICE}."),
    "Video": ("av", "av", f"GIFs work without it. For videos, {AV_ADVICE}."),
}


class Finding(NamedTuple):
    """One line of the report. Only "FAIL" keeps tain from working."""

    verdict: str  # "ok", "note" or "FAIL"
    text: str
    advice: str = ""


def doctor() -> bool:
    """Print the report. True if tain can draw here."""
    print(f"tain {version('tain')} on Python {platform.python_version()}, {platform.platform()}")
    device = _report("OpenGL", _device, "FAIL")
    verdicts = [device]
    for topic, (check, right) in _PICTURES.items() if device != "FAIL" else ():
        verdicts.append(_report(topic, partial(_picture, check, right), "FAIL"))
    verdicts.append(_report("Display", _display, "FAIL"))
    for topic, optional in {"Audio": _audio, "Gamepads": _gamepads}.items():
        _report(topic, optional, "note")
    for topic, extra in _EXTRAS.items():
        _report(topic, partial(_extra, *extra), "note")
    return "FAIL" not in verdicts


def _report(topic: str, check: Callable[[], Finding], verdict_on_error: str) -> str:
    try:
        finding = check()
    except Exception as error:  # a broken machine is what this is for
        finding = Finding(verdict_on_error, str(error) or repr(error))
    print(f"{finding.verdict:5} {topic:12} {finding.text}" + (f"\n{'':19}{finding.advice}" if finding.advice else ""))
    return finding.verdict


def _device() -> Finding:
    with Renderer(size=(1, 1)) as renderer:
        device = renderer.device
    text = f"{device.name} ({device.vendor}), version {device.version}"
    if device.software:
        advice = "No GPU is in use, so windows start at low quality. If there is one, it needs a driver."
        return Finding("note", text, f"{advice} {graphics_advice()}.")
    return Finding("ok", text)


def _picture(check: Callable[[], str | None], right: str) -> Finding:
    wrong = check()
    if wrong is None:
        return Finding("ok", right)
    return Finding("FAIL", wrong, f"{graphics_advice()}. If that does not help, report this output as a bug.")


def _display() -> Finding:
    from tain.systems.render.gl.context import HAS_DISPLAY

    if not HAS_DISPLAY:
        return Finding(
            "note", "none", f"`tain render` works without one, but `tain play` does not. {display_advice()}."
        )
    from tain.window.surface import screens

    return Finding("ok", ", ".join(f"{each.width}x{each.height} at {each.get_scale():.0%}" for each in screens()))


def _audio() -> Finding:
    import tain.systems.render.gl.context  # noqa: F401

    # isort: split
    from pyglet.media import get_audio_driver

    name = type(get_audio_driver()).__name__.removesuffix("Driver")  # type: ignore[no-untyped-call]
    if name in ("Silent", "NoneType"):
        return Finding("note", "no device", f"Games run silently. {audio_advice()}.")
    return Finding("ok", name)


def _gamepads() -> Finding:
    from tain.systems.devices.gamepads import system_manager

    manager = system_manager()
    names = [controller.name for controller in manager.get_controllers()] if manager else []
    return Finding("ok", ", ".join(names)) if names else Finding("note", "none found")


def _extra(name: str, package: str, advice: str) -> Finding:
    try:
        return Finding("ok", f"the {name} extra is installed: {package} {version(package)}")
    except PackageNotFoundError:
        return Finding("note", f"the {name} extra is not installed", advice)
