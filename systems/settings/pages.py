"""Makes the settings menu's pages out of the ordinary widgets. A control's entity is named "settings.SOMETHING"."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from tain.components.form import Button, Checkbox, Control, Slider
from tain.components.settings import SettingsMenu
from tain.components.transform import Parent
from tain.components.ui import Panel, Text
from tain.components.window import Quit
from tain.core.entity import Entity
from tain.core.world import World
from tain.systems.devices.labels import short_label
from tain.systems.settings.choices import bound_keys, option
from tain.systems.settings.rebinding import is_pad, listed_actions

PREFIX = "settings."
TIERS = {"auto": "Auto", "software": "Low", "medium": "Medium", "full": "High", "traced": "Best"}
VOLUMES = {"effects": "Sounds", "music": "Music"}

# In points, in a window that is large enough.
_WIDTH, _LABEL, _PADDING, _GAP, _ROW = 620, 170, 24, 6, 34
_OPTION_ROWS, _OPTION_ROW, _HEADING_ROW = 4, 42, 22
_LEAST_WINDOW = (700, 470)
_BESIDE_ROWS = 320  # the height of all that is not a row of keys
_DIM, _QUIET, _WARM = "#9aa3b8", "#262c3c", "#f0c674"


@dataclass(frozen=True)
class Rebind:
    """The player wants to give an action a key, of the gamepad or not."""

    action: str
    pad: bool


class Pages:
    """Spawns the page that a menu is on, in place of the last."""

    def __init__(self, world: World, root: Entity, menu: SettingsMenu) -> None:
        self._world, self._root, self._menu = world, root, menu
        width, height = menu.built_for
        self._scale = max(min(width / _LEAST_WINDOW[0], height / _LEAST_WINDOW[1], 1), 0.1)
        self._labels = listed_actions(world, menu)
        most = max(int((height / self._scale - _BESIDE_ROWS) // (_ROW + _GAP)), 1)
        self.key_pages = math.ceil(len(self._labels) / most)
        self._rows = math.ceil(len(self._labels) / max(self.key_pages, 1))

    def build(self, chosen: str | None) -> None:
        """`chosen` names the control that the keys are to be on."""
        world, menu, scale = self._world, self._menu, self._scale
        for child in world.children(self._root):
            world.despawn(child)
        menu.page = min(menu.page, self.key_pages)
        look: dict[str, Any] = {"padding": _PADDING * scale, "gap": _GAP * scale, "radius": 18 * scale}
        card = self._add(self._root, Panel(opacity=1, offset=(0, -self._shortfall() * scale / 2), **look))
        self._add(card, Text("Settings", 30 * scale, bold=True))
        if self.key_pages:
            tabs = self._row(card, 48)
            for name, page in (("general", 0), ("controls", 1)):
                self._button(tabs, name, name.capitalize(), (_WIDTH - _GAP) / 2, selected=page == min(menu.page, 1))
        if menu.page:
            self._keys(card)
        else:
            self._general(card)
        self._text(self._row(card, 26), menu.note, _WIDTH, 15, _WARM, "center", name="note")
        self._footer(card)
        if menu.awaited:
            self._prompt(*menu.awaited)
        elif chosen and (record := world.find(PREFIX + chosen)):
            next(each for each in record.values() if isinstance(each, Control)).choose()

    def _shortfall(self) -> float:
        """How much shorter this page is than the other kind. It lies higher for that, so that the tabs hold still."""
        general = _OPTION_ROWS * (_OPTION_ROW + _GAP)
        keys = _HEADING_ROW + _GAP + self._rows * (_ROW + _GAP)
        return max(general, keys) - (keys if self._menu.page else general)

    def _general(self, card: Entity) -> None:
        world, room = self._world, _WIDTH - _LABEL - _GAP
        for name, label in VOLUMES.items():
            row, value = self._labelled(card, label, _OPTION_ROW), option(world, name)
            self._add(row, Slider(value, step=0.05, **self._look(room - 60 - _GAP, 20)), name)
            self._text(row, percent(value), 60, 16, _DIM, "right", name=f"{name}.value")
        row, widths = self._labelled(card, "Quality", _OPTION_ROW), {"medium": 1.25}
        for tier, label in TIERS.items():
            width = (room - _GAP * (len(TIERS) - 1)) * widths.get(tier, 1) / (len(TIERS) + 0.25)
            self._button(row, f"quality.{tier}", label, width, 15, selected=tier == option(world, "quality"))
        row = self._labelled(card, "Display", _OPTION_ROW)
        self._add(row, Checkbox("Fullscreen", option(world, "fullscreen"), **self._look(room, 18)), "fullscreen")

    def _keys(self, card: Entity) -> None:
        bound, page, width = bound_keys(self._world, self._menu), self._menu.page, (_WIDTH - _LABEL) / 2 - _GAP
        heading = self._labelled(card, "", _HEADING_ROW)
        for device in ("Keyboard and mouse", "Gamepad"):
            self._text(heading, device, width, 14, _DIM, "center")
        shown = list(self._labels)[(page - 1) * self._rows : page * self._rows]
        for action in shown:
            row = self._labelled(card, self._labels[action], _ROW)
            for name, pad in (("key", False), ("pad", True)):
                keys = " / ".join(short_label(key) for key in bound[action] if is_pad(key) == pad)
                self._button(row, f"{name}.{action}", keys or "—", width, 15, event=Rebind(action, pad))
        for _ in range(self._rows - len(shown)):  # so that the buttons below stay under the pointer
            self._row(card, _ROW)

    def _footer(self, card: Entity) -> None:
        menu = self._menu
        buttons: list[tuple[str, str, object]] = [("back", "Back", None), ("reset", "Defaults", None)]
        if menu.page and self.key_pages > 1:
            buttons.append(("more", f"More {menu.page}/{self.key_pages}", None))
        if "escape" in menu.key:  # which no longer quits
            buttons.append(("quit", "Quit game", Quit()))
        row = self._row(card, 40)
        for name, label, event in buttons:
            self._button(row, name, label, (_WIDTH + _GAP) / len(buttons) - _GAP, event=event)

    def _prompt(self, action: str, pad: bool) -> None:
        """It covers the controls, so the key that it waits for does nothing else."""
        scale = self._scale
        veil = self._add(self._root, Panel("black", 0.6, fill=True))
        box = self._add(veil, Panel(_QUIET, 1, padding=28 * scale, gap=8 * scale), "prompt")
        self._add(box, Text(self._labels.get(action, action), 26 * scale, bold=True))
        self._add(box, Text("Press a gamepad button" if pad else "Press a key or a mouse button", 18 * scale))
        self._add(box, Text("Esc cancels", 14 * scale, _DIM))

    def _row(self, card: Entity, height: float) -> Entity:
        row = Panel(opacity=0, direction="row", padding=0, gap=_GAP * self._scale, height=height * self._scale)
        return self._add(card, row)

    def _labelled(self, card: Entity, label: str, height: float) -> Entity:
        row = self._row(card, height)
        self._text(row, label, _LABEL, 18 if len(label) < 18 else 13, "white", "left")
        return row

    def _text(self, row: Entity, words: str, width: float, size: float, color: str, align: str, name: str = "") -> None:
        self._add(row, Text(words, size * self._scale, color, width=width * self._scale, align=align), name)

    def _button(
        self, row: Entity, name: str, label: str, width: float, size: float = 17, selected: bool = False, **more: Any
    ) -> None:
        dark = [0.55 * part for part in self._menu.accent]
        button = Button(
            label, bold=selected, background=dark if selected else _QUIET, **self._look(width, size), **more
        )
        self._add(row, button, name)

    def _look(self, width: float, size: float) -> dict[str, Any]:
        return {"width": width * self._scale, "size": size * self._scale, "highlight": self._menu.accent}

    def _add(self, parent: Entity, widget: object, name: str = "") -> Entity:
        return self._world.spawn(widget, Parent(parent), name=PREFIX + name if name else None)


def percent(volume: float) -> str:
    """A volume as it is shown."""
    return f"{volume:.0%}"
