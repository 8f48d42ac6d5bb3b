"""The F2 panel: the GL device, and a choice of screen, window size and quality."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tain.systems.render.renderer import Renderer
from tain.window.sheet import ACCENT, CARD, CHIP, DIM, INK, SPACE, Cell, Row, Sheet, SheetPicture, lay_out, note, title
from tain.window.surface import WindowSurface
from tain.window.tuner import Tuner, tier_in_use

SIZES = ((960, 540), (1280, 720), (1600, 900), (1920, 1080))
_FULLSCREEN = "fullscreen"


@dataclass(frozen=True)
class _Setting:
    name: str
    options: dict[Any, str]  # each value's label
    value: Any
    choose: Callable[[Any], None]


class SettingsPanel:
    """Takes the arrow keys and clicks while it is open."""

    def __init__(self, surface: WindowSurface, renderer: Renderer, tuner: Tuner) -> None:
        self._surface, self._renderer, self._tuner = surface, renderer, tuner
        self._row = 0

    def layout(self) -> SheetPicture:
        """The panel as things are now."""
        device, (width, height) = self._renderer.device, self._surface.pixels
        tier, drawer = tier_in_use(self._renderer), "the processor, with no GPU" if device.software else "the GPU"
        rows = (
            title("Graphics"),
            (Cell(device.name),),
            note(f"{device.vendor} · OpenGL {device.version}"),
            note(f"{width} x {height} pixels, drawn at {tier} quality by {drawer}"),
            SPACE,
            *(self._setting_row(number, setting) for number, setting in enumerate(self._settings())),
            SPACE,
            note("Click, or choose with the arrow keys. F2 closes this."),
        )
        return lay_out(Sheet(rows, (0.5, 0.5), widest=760, padding=22), (width, height), self._surface.ratio)

    def take_key(self, name: str, pointer: tuple[float, float]) -> bool:
        """Act on a key or button. False if it is not one of the panel's."""
        settings, ratio = self._settings(), self._surface.ratio
        if name in ("up", "down"):
            self._row = (self._row + (1 if name == "down" else -1)) % len(settings)
        elif name in ("left", "right"):
            setting = settings[self._row]
            values = list(setting.options)
            at = values.index(setting.value) + (1 if name == "right" else -1) if setting.value in values else 0
            setting.choose(values[at % len(values)])
        elif name == "mouse_left":
            tag = self.layout().tag_at(pointer[0] * ratio, pointer[1] * ratio)
            if tag is not None:
                self._row, option = tag
                settings[self._row].choose(list(settings[self._row].options)[option])
        else:
            return False
        return True

    def _settings(self) -> list[_Setting]:
        surface, renderer = self._surface, self._renderer
        samples = {n: f"{n} samples" if n > 1 else "off" for n in (1, 2, 4, 8) if n <= renderer.device.most_samples}
        sizes: dict[Any, str] = {size: "{} x {}".format(*size) for size in SIZES} | {_FULLSCREEN: _FULLSCREEN}
        screens = {n: f"{n}: {screen.width} x {screen.height}" for n, screen in enumerate(surface.screens, 1)}
        return [
            _Setting("Quality", {name: name for name in self._tuner.options}, self._tuner.choice, self._tuner.choose),
            _Setting("Antialiasing", samples, renderer.samples, self._choose_samples),
            _Setting("Window", sizes, _FULLSCREEN if surface.fullscreen else surface.size, self._choose_size),
            _Setting("Screen", screens, surface.screen, surface.move_to_screen),
        ]

    def _setting_row(self, number: int, setting: _Setting) -> Row:
        cells = [Cell(setting.name, color=ACCENT if number == self._row else DIM, bold=True)]
        for option, (value, label) in enumerate(setting.options.items()):
            ink, chip = (CARD, ACCENT) if value == setting.value else (INK, CHIP)
            cells.append(Cell(label, 13, ink, chip=chip, tag=(number, option)))
        return tuple(cells)

    def _choose_samples(self, samples: int) -> None:
        self._renderer.samples = samples

    def _choose_size(self, size: Any) -> None:
        if size == _FULLSCREEN:
            self._surface.set_fullscreen(True)
        else:
            self._surface.resize(size)
