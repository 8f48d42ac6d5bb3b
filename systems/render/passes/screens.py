"""Draws the pictures that screens show."""

from __future__ import annotations

import esper

from tain.core.entity import Entity
from tain.systems.render.frame import Frame
from tain.systems.render.gl.device import Device
from tain.systems.render.gl.textures import Target, Texture2D
from tain.systems.render.passes.cubemaps import capture_probes
from tain.systems.render.passes.post import finish_shot
from tain.systems.render.passes.views import draw_shot


class _Picture:
    """A finished shot, with mipmaps."""

    def __init__(self, device: Device, size: tuple[int, int]) -> None:
        self.texture = Texture2D(device, "srgb", size, mipmaps=True)
        self.target = Target(device, size, self.texture)

    def take(self, finished: Target) -> None:
        finished.copy_to(self.target, self.target.box)
        self.texture.make_mipmaps()

    def delete(self) -> None:
        self.target.delete()
        self.texture.delete()


class ScreenPass(esper.Processor):
    """Gives the painter a picture for each screen in sight. Those inside others come first, and nothing is kept."""

    name = "screens"

    def process(self, frame: Frame) -> None:
        frame.painter.screens = {}
        if frame.inspect == "stencil":
            return
        for level in reversed(range(len(frame.feeds))):
            frame.painter.screens = _draw_level(frame, level)


def _draw_level(frame: Frame, level: int) -> dict[Entity, Texture2D]:
    feeds = frame.feeds[level]
    shown: dict[Entity, Texture2D] = {}
    frame.probes = capture_probes(frame, [feed.shot for feed in feeds], ("screens", level))
    for number, (shot, screens, _) in enumerate(feeds):
        picture = _picture(frame, level, number, shot.lens.size)
        picture.take(finish_shot(frame, "screen", shot, draw_shot(frame, "screen", shot)))
        shown |= dict.fromkeys(screens, picture.texture)
    return shown


def _picture(frame: Frame, level: int, number: int, size: tuple[int, int]) -> _Picture:
    return frame.targets.get(("screen", level, number, size), lambda: _Picture(frame.painter.device, size))
