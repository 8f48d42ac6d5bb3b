"""The control for each kind of value. Each returns what the user has made of it, or `UNCHANGED`."""

from __future__ import annotations

import ast
import math
import re
import reprlib
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, Flag
from pathlib import Path, PurePath
from typing import Any

import numpy as np
from imgui_bundle import imgui

from tain.assets.cache import Asset, Shared
from tain.assets.geometry import Geometry
from tain.core.entity import Entity
from tain.core.vector import Color, Vec3, to_color
from tain.core.world import World
from tain.inspector.lettering import Lettering, printable
from tain.inspector.specs import Spec
from tain.inspector.theme import AXES, DIM, packed

UNCHANGED: Any = object()
_FIRST_VALUES = {float: 1.0, int: 1, bool: True, str: "", Vec3: Vec3(1, 1, 1), Color: Color(1, 1, 1)}
_HEX_COLOR = re.compile("#[0-9a-fA-F]{6}")
_WIDEST_SLIDER = 400  # a longer range is a bound against mistakes, and a slider could not set a usual value in it
_LARGEST_DRAGGED = 1 << 24  # ImGui's numbers have 32 bits
_MOST_EDITED = 10_000  # letters
_UNROUNDED = imgui.SliderFlags_.no_round_to_format
_ANGLES = {"rotation", "spin"}
_MOTIONS = {"position", "velocity", *_ANGLES}  # in which a body at rest has traces, shown as 0
_TRACE = 5e-4
_COMBO_ARROW = 30  # points, with the padding

Control = Callable[[Any, Spec, str], Any]


class Controls:
    """Draws each control as wide as the current item."""

    def __init__(self, world: World, lettering: Lettering) -> None:
        self._world, self._lettering = world, lettering

    def control_for(self, value: Any, spec: Spec) -> Control | None:
        """The one that a value calls for; None if it is made of parts, or cannot be set."""
        if isinstance(value, Flag):
            return self._flags
        if spec.options or isinstance(value, Enum):
            return self._choice
        if isinstance(value, Entity) or (spec.kind is Entity and isinstance(value, int | str | None)):
            return self._entity
        if spec.checked and _is_asset(value, spec):
            return None if isinstance(value, Geometry) else self._file
        if value is None:
            return self._nothing if spec.kind in _FIRST_VALUES else self._literal
        if isinstance(value, bool | np.bool_):
            return self._checkbox
        if _is_number(value):
            return self._number
        if _is_color(value, spec):
            return self._color
        if isinstance(value, str):
            return self._text if _is_editable(value) else None
        if isinstance(value, tuple) and 2 <= len(value) <= 4 and all(map(_is_number, value)):
            return self._vector
        return self._literal if _is_literal(value, spec) else None

    def _checkbox(self, value: Any, spec: Spec, name: str) -> Any:
        return _if_changed(*imgui.checkbox("##value", bool(value)))

    def _nothing(self, value: None, spec: Spec, name: str) -> Any:
        imgui.push_style_color(imgui.Col_.text, packed(DIM))
        clicked = imgui.button("None", (imgui.calc_item_width(), 0))
        imgui.pop_style_color()
        self._lettering.tooltip("Click to give it a value")
        return _FIRST_VALUES[spec.kind] if clicked else UNCHANGED

    def _number(self, value: Any, spec: Spec, name: str) -> Any:
        low, high = spec.low, spec.high
        is_slider = 0 < high - low <= _WIDEST_SLIDER
        if isinstance(value, int | np.integer) and spec.kind is not float:
            if is_slider:
                return _if_changed(*imgui.slider_int("##value", int(value), int(low), int(high)))
            ends = int(max(low, -_LARGEST_DRAGGED)), int(min(high, _LARGEST_DRAGGED))
            return _if_changed(*imgui.drag_int("##value", int(value), 0.1, *ends))
        if is_slider:
            speed = (high - low) / 100
            changed, number = imgui.slider_float("##value", value, low, high, _format(value), _UNROUNDED)
        else:
            speed = 0.5 if name in _ANGLES else max(0.01, abs(value) / 500)
            least, most = max(low, -1e30), min(high, 1e30)
            changed, number = imgui.drag_float("##value", value, speed, least, most, _format(value), _UNROUNDED)
        if not changed:
            return UNCHANGED
        number = float(str(np.float32(number)))  # the shortest that means the same
        is_dragged = imgui.is_mouse_down(0) and not imgui.get_io().want_text_input
        return round(number, -math.floor(math.log10(speed))) + 0.0 if is_dragged else number

    def _vector(self, value: tuple[Any, ...], spec: Spec, name: str) -> Any:
        gap, parts, changed = imgui.get_style().item_inner_spacing.x, list(value), False
        width = (imgui.calc_item_width() - gap * (len(value) - 1)) / len(value)
        whole = all(isinstance(part, int) for part in value) and not isinstance(value, Vec3) and spec.kind is not Vec3
        for axis, part in enumerate(value):
            if axis:
                imgui.same_line(0, gap)
            imgui.push_id(axis)
            imgui.set_next_item_width(width)
            item = spec.of_item(axis)
            shown = 0.0 if name in _MOTIONS and not whole and abs(part) < _TRACE else part
            number = self._number(shown, item if whole else item._replace(kind=float), name)
            imgui.pop_id()
            if len(value) == 3:
                top, bottom = imgui.get_item_rect_min(), imgui.get_item_rect_max()
                imgui.get_window_draw_list().add_rect_filled(
                    (top.x, top.y + 3), (top.x + 2, bottom.y - 3), packed(AXES[axis]), 1
                )
            if number is not UNCHANGED:
                parts[axis], changed = number, True
        return tuple.__new__(type(value), parts) if changed else UNCHANGED

    def _color(self, value: Any, spec: Spec, name: str) -> Any:
        flags = imgui.ColorEditFlags_.display_hex | imgui.ColorEditFlags_.no_options
        changed, channels = imgui.color_edit3("##value", list(to_color(value)), flags)
        if not changed:
            return UNCHANGED
        written = "#" + bytes(round(255 * min(max(channel, 0), 1)) for channel in channels).hex()
        return written if isinstance(value, str) else to_color(written)

    def _text(self, value: str, spec: Spec, name: str) -> Any:
        self._lettering.prepare(value)
        if "\n" in value:
            size = imgui.calc_item_width(), 3.6 * imgui.get_text_line_height_with_spacing()
            return _if_changed(*imgui.input_text_multiline("##lines", value, size))
        return _if_changed(*imgui.input_text("##value", value))

    def _choice(self, value: Any, spec: Spec, name: str) -> Any:
        at, chosen = imgui.get_cursor_screen_pos(), UNCHANGED
        padding, room = imgui.get_style().frame_padding, imgui.calc_item_width() - _COMBO_ARROW
        if imgui.begin_combo("##value", ""):
            for number, option in enumerate(spec.options or value.__class__):
                line = imgui.get_cursor_screen_pos()
                if imgui.selectable(f"##{number}", option == value)[0]:
                    chosen = option
                self._lettering.paint(line.x, line.y, _option(option))
            imgui.end_combo()
        self._lettering.paint(at.x + padding.x, at.y + padding.y, self._lettering.shortened(_option(value), room))
        return chosen

    def _flags(self, value: Any, spec: Spec, name: str) -> Any:
        at, chosen = imgui.get_cursor_screen_pos(), UNCHANGED
        padding, room = imgui.get_style().frame_padding, imgui.calc_item_width() - _COMBO_ARROW
        if imgui.begin_combo("##value", ""):
            for number, member in enumerate(value.__class__):
                if imgui.checkbox(f"##{number}", member in value)[0]:
                    chosen = value ^ member
                imgui.same_line()
                self._lettering.label(_option(member))
            imgui.end_combo()
        shown = ", ".join(map(_option, value)) or "None"
        self._lettering.paint(at.x + padding.x, at.y + padding.y, self._lettering.shortened(shown, room))
        return chosen

    def _entity(self, value: Any, spec: Spec, name: str) -> Any:
        world = self._world
        shown = "" if value is None else (world.alive(value) and world.name(value)) or str(value)
        if (text := self._entered(shown, "An entity's name or id")) is UNCHANGED:
            return UNCHANGED
        if not text:
            return None
        target = Entity(text) if text.isdecimal() and not world.alive(text) else text
        return target if spec.checked or isinstance(value, str) else Unresolved(lambda: world.entity(target))

    def _file(self, value: Any, spec: Spec, name: str) -> Any:
        path, folder = _file_of(value), self._world.folder
        if path and folder and path.is_relative_to(folder):
            path = path.relative_to(folder)
        text = self._entered(path.as_posix() if path else "", "A file" if value is None else "Made in code")
        return text or None

    def _literal(self, value: Any, spec: Spec, name: str) -> Any:
        text = self._entered("" if value is None else repr(value), "None")
        return UNCHANGED if text is UNCHANGED else Unresolved(lambda: _parsed(text, takes_words=spec.checked))

    def _entered(self, shown: str, hint: str) -> Any:
        """A box whose text counts only once it is whole."""
        shown = shown if _is_editable(shown) else printable(shown)
        self._lettering.prepare(shown)
        imgui.push_item_flag(imgui.ItemFlags_.live_edit_on_input_text, False)
        changed, text = imgui.input_text_with_hint("##value", hint, shown)
        imgui.pop_item_flag()
        return text if changed and text != shown else UNCHANGED


class Unresolved:
    """What was typed for a value, which may turn out to be none. `resolve` then raises."""

    def __init__(self, resolve: Callable[[], Any]) -> None:
        self.resolve = resolve


def summary(value: Any) -> str:
    """A few words for a value that has no control."""
    if isinstance(value, Geometry):
        return f"{len(value.triangles):,} triangles"
    if isinstance(value, np.ndarray):
        return f"{' x '.join(map(str, value.shape))} {value.dtype}"
    if isinstance(value, Shared):
        return path.name if (path := _file_of(value)) else type(value).__name__
    if isinstance(value, float):
        return f"{value:g}"
    if callable(value) and hasattr(value, "__qualname__"):
        return str(value.__qualname__)
    with suppress(Exception):
        return str(value) if isinstance(value, PurePath) else reprlib.repr(value)
    return type(value).__name__


def _if_changed(changed: bool, value: Any) -> Any:
    return value if changed else UNCHANGED


def _format(number: float) -> str:
    """Short enough for a third of a row."""
    if number and not 1e-3 <= abs(number) < 1e7:
        return "%.2g"
    shown = f"{number:.{3 if abs(number) < 10 else 2}f}".rstrip("0")
    return f"%.{len(shown.partition('.')[2])}f"


def _option(option: Any) -> str:
    return str(option.name if isinstance(option, Enum) else option)


def _is_number(value: Any) -> bool:
    if isinstance(value, float | np.floating):
        return abs(float(value)) < 1e30
    is_whole = isinstance(value, int | np.integer) and not isinstance(value, bool | Entity | Enum)
    return is_whole and abs(int(value)) <= _LARGEST_DRAGGED


def _is_color(value: Any, spec: Spec) -> bool:
    if isinstance(value, Color) or spec.kind is Color:
        with suppress(TypeError, ValueError):
            return bool(to_color(value))
    return isinstance(value, str) and not spec.checked and bool(_HEX_COLOR.fullmatch(value))


def _is_asset(value: Any, spec: Spec) -> bool:
    return isinstance(value, Shared) or (value is None and spec.kind is not None and issubclass(spec.kind, Shared))


def _is_editable(text: str) -> bool:
    return len(text) <= _MOST_EDITED and not re.search("[\0\ud800-\udfff]", text)


def _is_literal(value: Any, spec: Spec) -> bool:
    """Whether it is best typed as Python. What a field converts is set whole, and an empty container has no parts."""
    if type(value) in (int, float, complex):
        return not isinstance(value, int) or value.bit_length() < 1000
    if type(value) in (tuple, list, dict, set) and len(value) <= (16 if spec.checked or type(value) is set else 0):
        with suppress(Exception):
            return bool(ast.literal_eval(repr(value)) == value)
    return False


def _parsed(text: str, takes_words: bool) -> Any:
    """A field that checks what it is given `takes_words`, such as a layer's name, with no quotes."""
    with suppress(ValueError, TypeError, SyntaxError):
        tree = ast.parse(text.strip() or "None", mode="eval")
        if all(getattr(node, "value", None) is not ... for node in ast.walk(tree)):  # which no recording could hold
            return ast.literal_eval(tree)
    if takes_words and text.strip().isidentifier():
        return text.strip()
    raise ValueError(f"{text!r} is not a plain value, such as 2.5, (0, 1) or 'text' in quotes")


def _file_of(value: Any) -> Path | None:
    """That of an asset, a texture, a shader or a panorama."""
    images = getattr(value, "images", ())
    parts = (value, getattr(value, "image", None), getattr(value, "source", None), *images[: len(images) == 1])
    return next((part.path for part in parts if isinstance(part, Asset)), None)
