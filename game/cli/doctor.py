"""`tain doctor`: what this machine has, what it lacks, and how to mend that."""

from __future__ import annotations

import platform
from collections.abc import Callable
from importlib.metadata import PackageNotFoundError, version
from typing import NamedTuple

import numpy as np

from tain.cli.clips import AV_ADVICE
from tain.components.camera import Camera
from tain.components.lighting import Environment
from tain.components.material import Material
from tain.components.mesh import Mesh
from tain.components.reflection import Mirror
from tain.components.transform import Transform
from tain.core.world import World
from tain.systems.render.renderer import Renderer


class Finding(NamedTuple):
    """One line of the report. Only "FAIL" keeps tain from working."""

    verdict: str  # "ok", "note" or "FAIL"
    text: str
    advice: str = ""


def doctor() -> bool:
    """Print the report. True if tain can draw here."""
    print(f"tain {version('tain')} on Python {platform.python_version()}, {platform.platform()}")
    checks: dict[str, Callable[[], Finding]] = {
        "OpenGL": _device,
        "Mirror": _mirror,
        "Display": _display,
        "Audio": _audio,
        "Video": _video,
    }
    verdicts = set()
    for topic, check in checks.items():
        try:
            finding = check()
        except Exception as error:  # a broken machine is what this is for
            finding = Finding("FAIL", str(error) or repr(error))
        print(
            f"{finding.verdict:5} {topic:8} {finding.text}" + (f"\n{'':15}{finding.advice}" if finding.advice else "")
        )
        verdicts.add(finding.verdict)
    return "FAIL" not in verdicts


def _device() -> Finding:
    with Renderer(size=(1, 1)) as renderer:
        device = renderer.device
    text = f"{device.name} ({device.vendor}), version {device.version}"
    if device.software:
        return Finding(
            "note", text, "No GPU is in use, so windows start at low quality. If there is one, install its driver."
        )
    return Finding("ok", text)


def _mirror() -> Finding:
    """Look into a mirror at a red wall behind the camera. Red must show inside the mirror's edge, and only there."""
    world = World()
    world.spawn(Camera(), Transform((0, 0, 4)))
    world.spawn(Environment(background=(0, 0, 1)))
    world.spawn(Mesh.quad(1, 1), Material((0, 1, 0), unlit=True), Mirror())
    world.spawn(Mesh.quad(40, 40), Material((1, 0, 0), unlit=True), Transform((0, 0, 6), (0, 180, 0)))
    with Renderer(size=(64, 64)) as renderer:
        renderer.draw(world)
        pixels = renderer.read().astype(int)
    inside, outside = pixels[32, 32], pixels[32, 8]
    if np.allclose((inside, outside), ((255, 0, 0), (0, 0, 255)), atol=2):
        return Finding("ok", "a test mirror shows what it should, and stops at its edge")
    text = f"a test mirror shows {inside.tolist()} and beside it {outside.tolist()}, not red and blue"
    return Finding("FAIL", text, "Update the graphics driver. If that does not help, report this output as a bug.")


def _display() -> Finding:
    from tain.systems.render.gl.context import HAS_DISPLAY

    if not HAS_DISPLAY:
        advice = "`tain render` works without one. For `tain play`, use a desktop session or set DISPLAY."
        return Finding("note", "none", advice)
    from tain.window.surface import screens

    return Finding("ok", ", ".join(f"{each.width}x{each.height} at {each.get_scale():.0%}" for each in screens()))


def _audio() -> Finding:
    import tain.systems.render.gl.context  # noqa: F401

    # isort: split
    from pyglet.media import get_audio_driver

    name = type(get_audio_driver()).__name__.removesuffix("Driver")  # type: ignore[no-untyped-call]
    if name in ("Silent", "NoneType"):
        advice = "Games run silently. Connect a device; on Debian or Ubuntu also `apt install libopenal1`."
        return Finding("note", "no device", advice)
    return Finding("ok", name)


def _video() -> Finding:
    try:
        return Finding("ok", f"the av extra is installed, version {version('av')}")
    except PackageNotFoundError:
        return Finding("note", "the av extra is not installed", f"GIFs work without it. For videos, {AV_ADVICE}.")
