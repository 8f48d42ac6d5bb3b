"""What the mouse and the keys do, as a table."""

from __future__ import annotations

from imgui_bundle import imgui

from tain.inspector.lettering import Lettering
from tain.inspector.theme import DIM
from tain.systems.devices.keyboard import key_label

_KEYS = (
    ("Click", "Select. Again: what else is there"),
    ("1, 2, 3", "Move, turn, scale. Ctrl snaps"),
    ("Ctrl+S", "Keep the changes in the script"),
    ("Ctrl+Z", "Undo"),
    ("Ctrl+F", "Search"),
    ("Right click", "On a field's name: its line in the script"),
    ("Right drag", "Look around"),
    ("{w} {a} {s} {d}, {q} {e}", "Fly; faster with Shift"),
    ("Drag", "Orbit; pan with Shift"),
    ("Wheel", "Zoom"),
    ("F", "Go to the selection"),
    ("C", "The game's camera, or the free one"),
    ("H", "Hide the panels, or show them"),
    ("Esc", "Select nothing"),
    ("F9", "Close the inspector"),
)
_COLUMN = 104  # points


def draw_key_help(lettering: Lettering, width: float | None = None) -> None:
    """Fill the current window, or so many points of it."""
    labels = {key: key_label(key) for key in "wasdqe"}
    for keys, meaning in _KEYS:
        lettering.paragraph(keys.format_map(labels), width=2 * _COLUMN)
        imgui.same_line(_COLUMN)
        lettering.paragraph(meaning, DIM, width)
