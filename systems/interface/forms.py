"""Works the controls from a step's input."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from tain.components.form import CONTROLS, Button, Changed, Checkbox, Clicked, Control, Slider, Submitted, TextField
from tain.components.timing import emit_copy
from tain.core.input import KEYBOARD, KEYS, Stroke
from tain.core.world import World
from tain.systems.interface import editing
from tain.systems.interface.box import KNOB, WAYS, Box
from tain.systems.interface.focus import menu_of, neighbour, solid_at
from tain.systems.interface.pad_keyboard import FIRST_KEY, press_pad
from tain.systems.interface.scrolling import scroll_by_wheel, scroll_to
from tain.systems.interface.tags import boxes_in_reach, despawn_orphans

_PAD = ("pad_a", "pad_b", "pad_x", "pad_y", "pad_start", "pad_left_shoulder", "pad_right_shoulder")
_WORKING_KEYS = ("mouse_left", "tab", *WAYS, "enter", *_PAD)
_REPEATING = {*WAYS, "backspace", "delete", "pad_x", "pad_left_shoulder", "pad_right_shoulder"}
_NO_KEYS, _ALL_BUT_MOUSE = frozenset[str](), frozenset(key for key in KEYS if not key.startswith("mouse_"))
_REPEAT_DELAY, _REPEAT_GAP, _PAD_REPEAT_GAP, _BLINK, _DOUBLE_CLICK = 24, 2, 5, 32, 24  # steps
_SLIP = 4  # points that the pointer may move between the halves of a double click
_KEY_MOVES = 20  # along a slider that has no step
_DIGITS = 12  # of a slider's larger end, to which its values are rounded


def work_controls(world: World, dt: float) -> None:
    """Highlight the control that is chosen or pointed at, change it, and emit its events.

    It runs before a game's own systems, so that the key which opens a menu does not also press its first button, and
    so that they never see the keys that a text field takes.
    """
    if any(map(world.having, CONTROLS)):
        world.input.capture(_Step(world).run())
    elif world.input.reading.captured:
        world.input.capture(_NO_KEYS)


class _Step:
    """One step's work. `chosen` is the box that the keys are on, and `typing` the text field that has the keyboard."""

    def __init__(self, world: World) -> None:
        self.world, self.reading = world, world.input.offered
        boxes = boxes_in_reach(world)
        self.usable = {
            box: box.widget
            for box in boxes
            if isinstance(box.widget, Control) and box.widget.enabled and world.has(box.entity, type(box.widget))
        }
        self.pointed = solid_at(boxes, self.reading.mouse)
        self.menu = menu_of(boxes, [box for box, control in self.usable.items() if control.focusable])
        self.chosen = next((box for box in self.menu if self.usable[box].lit), None)
        self.just_opened = self.chosen is None
        self.chosen = self.chosen or next(iter(self.menu), None)
        self.typing = self._focused_field(boxes)
        self.captured = _NO_KEYS
        self.keyed = False  # whether a key, and not the mouse, has done something
        self.values: dict[Box, object] = {}  # of the controls that have been touched, as the step began

    def run(self) -> frozenset[str]:
        """Returns the keys to keep from the game."""
        self.world.input.used.update(("mouse_left", "enter", "pad_a"), WAYS if self.menu else ())
        dragged = next((box for box, control in self.usable.items() if control.dragged), None)
        if self.typing in self.menu:
            self.chosen = self.typing
        elif self.pointed in self.menu and any(self.reading.mouse_delta) and not (dragged or self.typing):
            self.chosen = self.pointed
        self._note_capture()
        if dragged and "mouse_left" not in self.reading.pressed:
            self._drag(dragged)
        for stroke in self._strokes():
            self._take(stroke)
            self.keyed |= stroke.key != "mouse_left"
            self._note_capture()
        self._scroll()
        self._finish()
        return self.captured

    def _focused_field(self, boxes: list[Box]) -> Box | None:
        """Of those that are not under another menu, the one that the game has just focused, or else the topmost."""
        fields = {box: each for box, each in self.usable.items() if isinstance(each, TextField) and each.focused}
        reached = [box for box in fields if box in self.menu or (not fields[box].focusable and menu_of(boxes, [box]))]
        reached.sort(key=lambda box: not fields[box].lit)
        for box in reached[:-1]:
            fields[box].focused, fields[box].pad_key = False, -1
        return reached[-1] if reached else None

    def _note_capture(self) -> None:
        if self.typing and isinstance(field := self.typing.widget, TextField):
            self.captured |= _ALL_BUT_MOUSE if field.pad_key >= 0 else KEYBOARD

    def _strokes(self) -> Iterator[Stroke]:
        """What has gone down in this step, or else the repeat of a key that is held."""
        reading, steps = self.reading, self.world.steps
        shift, ctrl = "shift" in reading.held, "ctrl" in reading.held
        unordered = reading.pressed.difference(stroke.key for stroke in reading.strokes)
        strokes = [*reading.strokes, *(Stroke(key, "", shift, ctrl) for key in _WORKING_KEYS if key in unordered)]
        for stroke in strokes:
            if control := self._repeating():
                control.held_key, control.held_since = stroke.key if stroke.key in _REPEATING else "", steps
            yield stroke
        if not strokes and (control := self._repeating()) and control.held_key in reading.held:
            late = steps - control.held_since - _REPEAT_DELAY
            gap = _REPEAT_GAP if self.typing and control.held_key in KEYBOARD else _PAD_REPEAT_GAP
            if late >= 0 and late % gap == 0:
                yield Stroke(control.held_key, "", shift, ctrl)

    def _repeating(self) -> Control | None:
        box = self.typing or self.chosen
        return box.widget if box and isinstance(box.widget, Slider | TextField) else None

    def _take(self, stroke: Stroke) -> None:
        if stroke.key == "mouse_left":
            self._click(stroke)
        elif self.typing and isinstance(field := self.typing.widget, TextField):
            self._type(self.typing, field, stroke)
        elif self.chosen and stroke.key in ("enter", "pad_a"):
            self._use(self.chosen, by_pad=stroke.key == "pad_a")
        elif not self.just_opened:
            self._navigate(stroke)

    def _navigate(self, stroke: Stroke) -> None:
        start, way = self.chosen, WAYS.get(stroke.key)
        if start is None or not (way or stroke.key == "tab"):
            return
        control = self.usable[start]
        if way and way[0] and isinstance(control, Slider):
            stride = control.step or control.high / _KEY_MOVES - control.low / _KEY_MOVES
            self._slide(start, control, control.value + way[0] * stride)
            return
        self.chosen = neighbour(self.menu, start, way) if way else start
        if way is None or (self.chosen is start and way[1] and not isinstance(control, Button)):
            onward = way[1] if way else -1 if stroke.shift else 1
            self.chosen = self.menu[(self.menu.index(start) + onward) % len(self.menu)]
        if self.chosen is not start or stroke.key == "tab":
            self._focus(self.chosen if stroke.key in KEYBOARD else None)

    def _click(self, stroke: Stroke) -> None:
        box = self.pointed if self.pointed in self.usable else None
        if box is None:
            self._focus(None)
            return
        control, steps = self.usable[box], self.world.steps
        self.chosen = box if box in self.menu else self.chosen
        if isinstance(control, TextField):
            x, soon = self.reading.mouse[0], control.focused and 0 <= steps - control.clicked_at <= _DOUBLE_CLICK
            editing.point_at(box, control, x, extend=stroke.shift and control.focused)
            control.dragged = not (soon and abs(x - control.clicked_x) <= _SLIP)
            if not control.dragged:
                editing.select_word(control)
            control.clicked_at, control.clicked_x = steps, x
        self._focus(box)
        if isinstance(control, Slider):
            control.dragged = True
            self._drag(box)
        elif not isinstance(control, TextField):
            self._use(box, by_pad=False)

    def _drag(self, box: Box) -> None:
        control, x = self.usable[box], self.reading.mouse[0]
        if isinstance(control, Slider):
            knob = KNOB * control.size
            share = min(max((x - box.left - knob / 2) / max(box.width - knob, 1), 0), 1)
            if "mouse_left" in self.reading.held or any(self.reading.mouse_delta):
                self._slide(box, control, control.low * (1 - share) + control.high * share)
        elif isinstance(control, TextField) and (any(self.reading.mouse_delta) or not 0 <= x - box.left <= box.width):
            editing.point_at(box, control, x, extend=True)

    def _use(self, box: Box, by_pad: bool) -> None:
        control = self.usable[box]
        if isinstance(control, Button):
            self.world.emit(Clicked(box.entity, self.world.name(box.entity)))
            emit_copy(self.world, control.event)
        elif isinstance(control, Checkbox):
            self.values.setdefault(box, control.checked)
            control.checked = not control.checked
        elif isinstance(control, TextField):
            self._focus(box)
            control.pad_key = FIRST_KEY if by_pad else -1

    def _slide(self, box: Box, slider: Slider, value: float) -> None:
        self.values.setdefault(box, slider.value)
        if slider.step and slider.low < value < slider.high:
            value -= math.remainder(value - slider.low, slider.step)
        # Rounding keeps sums such as 0.1 + 0.2 - 0.3 from showing, and adding 0 takes the sign from a zero.
        digits = _DIGITS - math.ceil(math.log10(max(abs(slider.low), abs(slider.high)) or 1))
        slider.value = min(max(round(value, digits) + 0.0, slider.low), slider.high)

    def _focus(self, box: Box | None) -> None:
        """Give the keyboard to a box if it is a text field, and else to the game."""
        if self.typing and self.typing is not box and isinstance(left := self.typing.widget, TextField):
            left.focused, left.pad_key, left.held_key = False, -1, ""
        self.typing = None
        if box and isinstance(field := box.widget, TextField):
            self.typing, field.focused, field.touched_at = box, True, self.world.steps

    def _type(self, box: Box, field: TextField, stroke: Stroke) -> None:
        world = self.world
        self.values.setdefault(box, field.text)
        field.touched_at = world.steps
        if not stroke.key.startswith("pad_"):
            field.pad_key = -1
        elif field.pad_key >= 0:
            stroke = press_pad(field, stroke.key) or Stroke()
        elif stroke.key == "pad_a":
            field.pad_key = FIRST_KEY
        if stroke.key in ("copy", "cut") and field.selection and not world.replaying:
            world.input.clipboard.write(editing.one_line(field.selection))
        if stroke.key == "enter":
            world.emit(Submitted(box.entity, world.name(box.entity), field.text))
            emit_copy(world, field.event)
        if stroke.key in ("enter", "escape", "pad_b"):
            self._focus(None)
        elif stroke.key in ("tab", *WAYS) and stroke.key not in ("left", "right"):
            if box in self.menu:
                self._navigate(stroke)
        else:
            editing.edit(field, stroke)

    def _scroll(self) -> None:
        if self.chosen is None:
            return
        if self.reading.wheel:
            scroll_by_wheel(self.chosen, self.reading.wheel)
        elif self.just_opened or self.keyed or self.usable[self.chosen].wants_showing:
            scroll_to(self.chosen, self.reading.window_size[1])

    def _finish(self) -> None:
        world, held = self.world, self.reading.held
        for box, before in self.values.items():
            control = self.usable[box]
            if (value := _value_of(control)) != before:
                world.emit(Changed(box.entity, world.name(box.entity), value))
                emit_copy(world, None if isinstance(control, TextField) else control.event)
        lit = (self.chosen, self.typing, None if self.pointed in self.menu else self.pointed)
        lit_controls = {id(self.usable[box]) for box in lit if box in self.usable}
        for kind in CONTROLS:
            for _, (control,) in world.query(kind):
                if control.lit != (id(control) in lit_controls):
                    control.lit = not control.lit
                if control.wants_showing:
                    control.wants_showing = False
                if control.dragged and "mouse_left" not in held:
                    control.dragged = False
                if control.held_key and control.held_key not in held:
                    control.held_key = ""
        if self.typing and isinstance(field := self.typing.widget, TextField):
            blinking = (world.steps - field.touched_at) // _BLINK % 2 == 1
            if field.blinking != blinking:
                field.blinking = blinking
            box = next((each for each in boxes_in_reach(world) if each.widget is field), self.typing)
            if field.scroll != (scroll := editing.scroll_of(box, field)):
                field.scroll = scroll


def _value_of(control: Control) -> object:
    return getattr(control, {Slider: "value", Checkbox: "checked", TextField: "text"}[type(control)])


def _shows_text_field(world: World) -> bool:
    return bool(world.having(TextField)) and any(
        isinstance(box.widget, TextField) and (box.widget.focused or box.widget.lit) for box in boxes_in_reach(world)
    )


def plugin(world: World) -> None:
    """Work the controls, and clear away the widgets of entities that have gone."""
    world.input.wants_paste = partial(_shows_text_field, world)
    world.add_system(work_controls, "input")
    world.add_system(despawn_orphans, "output")
