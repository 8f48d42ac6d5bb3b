"""The game's name and a progress bar, shown while its level is set up and its first frame is prepared."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager

import esper
import numpy as np
from PIL import Image

from tain.assets.text import render_text, rounded_panel
from tain.systems.render.frame import Frame
from tain.systems.render.gl.device import Device
from tain.systems.render.gl.textures import Target, Texture2D
from tain.systems.render.renderer import Renderer
from tain.window.sheet import ACCENT, CARD, CHIP, INK
from tain.window.surface import WindowSurface

BAR_LENGTH, BAR_HEIGHT, GAP = 280, 6, 18  # points
_MOST_LETTERS = 60


def show_start(surface: WindowSurface, name: str) -> None:
    """Show an empty bar in a window that has no renderer yet."""
    with closing(Device(surface.window)) as device:
        _show(device, surface, name, 0)


@contextmanager
def showing_progress(renderer: Renderer, surface: WindowSurface, name: str) -> Iterator[None]:
    """In this block, a frame shows how many of its passes are done. What it draws in the window is lost."""
    passes = list(renderer.passes)
    reports = [_Report(surface, name, (done + 1) / (len(passes) + 1)) for done in range(len(passes) + 1)]
    renderer.passes[:] = [each for pair in zip(reports, passes, strict=False) for each in pair] + reports[-1:]
    try:
        yield
    finally:
        renderer.passes[:] = passes


class _Report(esper.Processor):
    def __init__(self, surface: WindowSurface, name: str, share: float) -> None:
        self._surface, self._name, self._share = surface, name, share

    def process(self, frame: Frame) -> None:
        _show(frame.painter.device, self._surface, self._name, self._share)


def _show(device: Device, surface: WindowSurface, name: str, share: float) -> None:
    """Put the name and the bar in the window at once. It needs no shader."""
    width, height = surface.pixels
    card = _card(name, share, surface.ratio, width)
    texture = Texture2D(device, "bytes", card.size, np.asarray(card)[::-1])
    source, window = Target(device, card.size, texture), Target(device, (width, height))
    corner = Target(device, (1, 1), texture)  # one pixel of the card's backdrop, stretched over the window
    corner.copy_to(window, window.box)
    source.copy_to(window, ((width - card.width) // 2, (height - card.height) // 2, *card.size))
    surface.window.flip()
    for each in (corner, source, window, texture):
        each.delete()


def _card(name: str, share: float, ratio: float, room: int) -> Image.Image:
    length = max(min(round(BAR_LENGTH * ratio), room * 3 // 4), 2)
    thickness, gap = round(BAR_HEIGHT * ratio), round(GAP * ratio)
    title = Image.fromarray(render_text(name[:_MOST_LETTERS], 22 * ratio, INK, bold=True))
    card = Image.new("RGBA", (max(length, title.width) + 2 * gap, title.height + thickness + 3 * gap), CARD)
    card.alpha_composite(title, ((card.width - title.width) // 2, gap))
    for part, color in ((1, CHIP), (share, ACCENT)):
        bar = Image.fromarray(rounded_panel(max(round(length * part), 1), thickness, thickness, color, 1))
        card.alpha_composite(bar, ((card.width - length) // 2, title.height + 2 * gap))
    return card
