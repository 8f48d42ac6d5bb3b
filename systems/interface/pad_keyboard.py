"""The keyboard that comes up on screen when a gamepad enters a text field. Its keys are boxes with no entities."""

from __future__ import annotations

from tain.components.form import Button, TextField
from tain.components.ui import Panel, Text, Widget
from tain.core.input import Stroke
from tain.systems.interface.box import WAYS, Box, Size
from tain.systems.interface.placing import place

_COLUMNS, _ROWS = 10, 5
_SMALL = "1234567890" "qwertyuiop" "asdfghjkl'" "zxcvbnm,.-"  # fmt: skip
_SIGNS = "!?@#$%&*()" '+=/\\:;"_<>' "[]{}^~|`€£" "¡¿«»°§¥×÷…"  # fmt: skip  # noqa: RUF001
_ACCENTED = "áàâäãåæçčď" "éèêëěęíìîï" "łñóòôöõøřš" "ßúùûüýžąćż"  # fmt: skip
_PAGES = (_SMALL, _SMALL.upper(), _SIGNS, _SIGNS, _ACCENTED, _ACCENTED.replace("ß", "ẞ").upper())  # each, and shifted
_BOTTOM = ("Shift", "More", "Space", "Delete", "Done")  # each two columns wide
_SHORTCUTS = {"pad_x": "Delete", "pad_y": "Space", "pad_start": "Done"}
_STROKES = {
    **{"Space": Stroke(text=" "), "Delete": Stroke("backspace"), "Done": Stroke("enter"), "pad_b": Stroke("escape")},
    **{"pad_left_shoulder": Stroke("left"), "pad_right_shoulder": Stroke("right")},
}
FIRST_KEY = _COLUMNS


def press_pad(field: TextField, key: str) -> Stroke | None:
    """Act on a key of the gamepad. Returns what that types, if anything."""
    row, column = divmod(field.pad_key, _COLUMNS)
    bottom = row == _ROWS - 1
    if way := WAYS.get(key):
        field.pad_key = (row + way[1]) % _ROWS * _COLUMNS + (column + way[0] * (1 + bottom)) % _COLUMNS
        return None
    if key == "pad_a" and not bottom:
        return Stroke(text=_PAGES[field.pad_page][field.pad_key])
    meant = _BOTTOM[column // 2] if key == "pad_a" else _SHORTCUTS.get(key, key)
    if meant == "Shift":
        field.pad_page ^= 1
    elif meant == "More":
        field.pad_page = (field.pad_page + 2) % len(_PAGES)
    return _STROKES.get(meant)


def keyboard_boxes(boxes: list[Box], size: Size) -> list[Box]:
    """The keyboard of whichever field among these has one up, at the edge of the window that is further from it."""
    for box in boxes:
        if isinstance(field := box.widget, TextField) and field.focused and field.pad_key >= 0:
            return place(_keyboard(box, field, size), size)
    return []


def _keyboard(owner: Box, field: TextField, size: Size) -> Box:
    def add(parent: Box, widget: Widget) -> Box:
        parent.children.append(Box(owner.entity, widget, parent))
        return parent.children[-1]

    def add_key(row: Box, label: str, columns: int, chosen: bool) -> None:
        width = columns * (3.6 * em + gap) - gap
        key = Button(label, size=em, width=width, focusable=False, highlight=field.highlight)
        key.lit = chosen
        add(row, key)

    em = max(min(size[0] / 44, size[1] / 32, 18), 1)
    gap, anchor = em / 4, "top" if owner.center[1] > size[1] / 2 + 1 else "bottom"
    root = Box(owner.entity, Panel(opacity=1, anchor=anchor, margin=em / 2, padding=em / 2, gap=gap))
    rows = [add(root, Panel(opacity=0, direction="row", padding=0, gap=gap)) for _ in range(_ROWS)]
    for index, letter in enumerate(_PAGES[field.pad_page]):
        add_key(rows[index // _COLUMNS], letter, 1, index == field.pad_key)
    for index, label in enumerate(_BOTTOM):
        add_key(rows[-1], label, 2, (_ROWS - 1) * _COLUMNS // 2 + index == field.pad_key // 2)
    add(root, Text("A types · X deletes · Y is a space · Start is done · B closes", 0.75 * em, "#9aa3b8"))
    return root
