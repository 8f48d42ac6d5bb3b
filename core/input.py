"""Keys, mouse and gamepad as a world sees them: one unchanging reading for each step."""

from __future__ import annotations

import string
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from tain.core.errors import NotFoundError, suggestion
from tain.core.limits import TEXT_LENGTH
from tain.core.sealed import Sealed

KEYS = frozenset(
    [
        *string.ascii_lowercase,
        *string.digits,
        *(f"f{number}" for number in range(1, 13)),
        *(f"num_{digit}" for digit in string.digits),
        *("space", "enter", "escape", "tab", "backspace", "delete", "insert", "home", "end", "page_up", "page_down"),
        *("left", "right", "up", "down", "shift", "ctrl", "alt"),
        *("minus", "equal", "comma", "period", "slash", "backslash", "semicolon", "apostrophe", "grave"),
        *("bracket_left", "bracket_right"),
        *("mouse_left", "mouse_middle", "mouse_right"),
        *(f"pad_{button}" for button in ("a", "b", "x", "y", "start", "back", "left", "right", "up", "down")),
        *(f"pad_{side}_{part}" for side in ("left", "right") for part in ("shoulder", "trigger", "stick")),
        *(f"pad_{side}_stick_{way}" for side in ("left", "right") for way in ("left", "right", "up", "down")),
    ]
)
KEYBOARD = frozenset(key for key in KEYS if not key.startswith(("mouse_", "pad_")))

_EDITING = {"left", "right", "up", "down", "home", "end", "backspace", "delete", "enter", "tab", "escape", "mouse_left"}
_SHORTCUTS = {
    **{("ctrl", "a"): "select_all", ("ctrl", "c"): "copy", ("ctrl", "x"): "cut", ("ctrl", "v"): "paste"},
    **{("ctrl", "insert"): "copy", ("shift", "delete"): "cut", ("shift", "insert"): "paste"},
}
STROKE_KEYS = frozenset({"", *_EDITING, *_SHORTCUTS.values()})


class Stroke(NamedTuple):
    """Some typed `text`, or else an editing key or a shortcut such as "copy". Their order within a step matters."""

    key: str = ""
    text: str = ""
    shift: bool = False
    ctrl: bool = False


class Clipboard:
    """Holds what was copied. The window puts the system's in its place."""

    def __init__(self) -> None:
        self._text = ""

    def read(self) -> str:
        """What there is to paste."""
        return self._text

    def write(self, text: str) -> None:
        """Replace that."""
        self._text = text


@dataclass(frozen=True)
class Reading:
    """All input during one step or frame. `pressures` has the held keys that are only partly down.

    `viewpoint` is input too, since what a click picks depends on it. `captured` are the keys that a widget
    keeps from the game, and `withheld` those that are down but went to a widget.
    """

    held: frozenset[str] = frozenset()
    pressed: frozenset[str] = frozenset()
    released: frozenset[str] = frozenset()
    pressures: tuple[tuple[str, float], ...] = ()
    mouse: tuple[float, float] = (0.0, 0.0)
    mouse_delta: tuple[float, float] = (0.0, 0.0)
    wheel: float = 0.0
    window_size: tuple[int, int] = (1280, 720)
    viewpoint: tuple[float, ...] = ()
    strokes: tuple[Stroke, ...] = ()
    captured: frozenset[str] = frozenset()
    withheld: frozenset[str] = frozenset()

    def without(self, captured: frozenset[str], before: Reading) -> Reading:
        """As the game sees it after `before`. A key that went to a widget stays hidden until it has come up."""
        if not (captured or before.withheld):
            return self
        withheld = self.held & (captured | (before.withheld - self.pressed))
        released = (self.released - captured - before.withheld) | (before.held & captured)
        held, pressed = self.held - withheld, self.pressed - withheld
        return replace(self, held=held, pressed=pressed, released=released, captured=captured, withheld=withheld)


@dataclass
class _Changes:
    """What has happened since a reading was last taken."""

    pressed: set[str] = field(default_factory=set)
    released: set[str] = field(default_factory=set)
    mouse_delta: tuple[float, float] = (0.0, 0.0)
    wheel: float = 0.0
    strokes: list[Stroke] = field(default_factory=list)


_NO_CHANGES = _Changes()


def _partly_down(down: Iterable[tuple[str, float]]) -> tuple[tuple[str, float], ...]:
    return tuple(sorted(item for item in down if item[1] != 1))


@lru_cache(maxsize=4)
def _steady(down: tuple[tuple[str, float], ...], mouse: Any, window_size: Any, viewpoint: Any) -> Reading:
    """The reading while nothing happens, as in most steps."""
    held, pressures = frozenset(dict(down)), _partly_down(down)
    return Reading(held, pressures=pressures, mouse=mouse, window_size=window_size, viewpoint=viewpoint)


def checked_key(key: str, actions: Iterable[str] = ()) -> str:
    """A key's name, or `NotFoundError` with the nearest key or action."""
    if not isinstance(key, str) or key not in KEYS:
        meant = {"esc": "escape", "return": "enter", " ": "space"}.get(str(key), str(key).lower())
        what = "key or action" if actions else "key"
        raise NotFoundError(f"no {what} named {key!r}.{suggestion(meant, [*KEYS, *actions])}")
    return key


class Input(Sealed):
    """What the player is doing. Systems read it; the window and tests feed it.

    Steps and frames each see every change once, however many of one there are to the other. Mouse positions are in
    window points from the top left. Wherever a method takes a key, an action that `Actions` has named will do.
    """

    _called = "world.input"

    def __init__(self) -> None:
        self.reading = Reading()
        """What the running step or frame sees, or between them what the last one saw."""
        self.window_size = self.reading.window_size
        """The window's width and height in points."""
        self.actions: Callable[[], Mapping[str, tuple[str, ...]]] = dict  # gives the keys of each action, as of now
        self.used: set[str] = set()
        """The keys that steps have asked about, and "wheel" if they have read that."""
        self.offered = self._before = self.reading  # the running step's reading with no key hidden, and the last one's
        self.clipboard = Clipboard()
        self.wants_paste: Callable[[], bool] = bool  # or a recording would hold what was never meant for the game
        self._clock = "step"  # that the latest reading was taken for
        self._viewpoint = self.reading.viewpoint
        self._down: dict[str, float] = {}
        self._mouse = self.reading.mouse
        self._changes = {"step": _Changes(), "frame": _Changes()}
        self._reading_now = False
        self._real_size = self.window_size
        self._is_sealed = True

    def keys(self, action: str) -> tuple[str, ...]:
        """The keys that an action is bound to, as a hint on screen would list them. A key stands for itself."""
        if action in KEYS:
            return (action,)
        actions = self.actions()
        return actions[action] if action in actions else (checked_key(action, actions),)

    def held(self, key: str) -> bool:
        """Whether a key is down. A press shorter than a step counts for that step."""
        return not (self.reading.held if self._reading_now else self._down.keys()).isdisjoint(self._use(self.keys(key)))

    def pressed(self, key: str) -> bool:
        """Whether a key went down in this step; for an action, while none of its other keys was down."""
        down = self.reading.held.intersection(self._use(self.keys(key)))
        return bool(down) and down <= self.reading.pressed

    def released(self, key: str) -> bool:
        """Whether a key came up in this step; for an action, the last of its keys."""
        keys, reading = self._use(self.keys(key)), self.reading
        return not reading.released.isdisjoint(keys) and reading.held.intersection(keys) <= reading.pressed

    def pressure(self, key: str) -> float:
        """How far down a key is, from 0 to 1. Only a gamepad's sticks and triggers give values in between."""
        pressures = dict(self.reading.pressures) if self._reading_now else self._down
        return max((pressures.get(each, 1.0) for each in self.keys(key) if self.held(each)), default=0.0)

    def axis(self, less: str, more: str) -> float:
        """From -1 while `less` is held to 1 while `more` is."""
        return self.pressure(more) - self.pressure(less)

    @property
    def mouse(self) -> tuple[float, float]:
        """Where the pointer is."""
        return self.reading.mouse if self._reading_now else self._mouse

    @property
    def mouse_delta(self) -> tuple[float, float]:
        """How far the mouse moved in this step, right and down."""
        return self.reading.mouse_delta

    @property
    def wheel(self) -> float:
        """How many notches the wheel turned away from the player in this step."""
        self._use(("wheel",))
        return self.reading.wheel

    @property
    def typed(self) -> str:
        """The text that was typed in this step, as the player's layout gives it, or pasted into a `TextField`."""
        return "".join(stroke.text for stroke in self.reading.strokes)

    @property
    def viewpoint(self) -> tuple[float, ...]:
        """Where the player has moved the view of a level that has no camera; empty until then."""
        return self.reading.viewpoint if self._reading_now else self._viewpoint

    @viewpoint.setter
    def viewpoint(self, viewpoint: tuple[float, ...]) -> None:
        self._viewpoint = viewpoint

    def press(self, key: str, pressure: float = 1.0, *, chord: Iterable[str] | None = None) -> None:
        """Hold a key down until `release`. For an action, that is its first key. It types nothing: see `type`.

        `chord` is what the press means to a text field, such as ("ctrl", "v"), if that is not just the keys held.
        """
        if not 0 < pressure <= 1:
            raise ValueError(f"a key's pressure is more than 0 and at most 1, not {pressure!r}")
        key = self.keys(key)[0]
        if key not in self._down:
            for changes in self._changes.values():
                changes.pressed.add(key)
            self._strike(*(chord or (*self._down, key)))
        self._down[key] = pressure

    def type(self, text: str) -> None:
        """Type some text, for the next step. No key goes down."""
        if not isinstance(text, str):
            raise TypeError(f"expected a string to type, not {text!r}")
        TEXT_LENGTH.check(len(text))
        if text:
            self._note(Stroke(text=text))

    def release(self, key: str) -> None:
        """Let a key up."""
        for each in self.keys(key):
            if self._down.pop(each, None) is not None:
                for changes in self._changes.values():
                    changes.released.add(each)

    def release_all(self) -> None:
        """Let every key up, as when the window loses focus."""
        for key in list(self._down):
            self.release(key)

    def tap(self, key: str) -> None:
        """Hold a key for the next step only."""
        self.press(key)
        self.release(key)

    def move_mouse(self, x: float, y: float) -> None:
        """Move the pointer to a place in the window."""
        self.turn_mouse(x - self._mouse[0], y - self._mouse[1])
        self.place_mouse(x, y)

    def place_mouse(self, x: float, y: float) -> None:
        """Put the pointer somewhere without that counting as movement."""
        self._mouse = (float(x), float(y))

    def turn_mouse(self, right: float, down: float) -> None:
        """Move the mouse but not the pointer, as when a game has captured it."""
        for changes in self._changes.values():
            changes.mouse_delta = (changes.mouse_delta[0] + right, changes.mouse_delta[1] + down)

    def scroll(self, notches: float) -> None:
        """Turn the wheel."""
        for changes in self._changes.values():
            changes.wheel += notches

    def take(self, clock: str) -> Reading:
        """Everything since the last reading for "step", or for "frame"."""
        changes, self._clock = self._changes[clock], clock
        if changes == _NO_CHANGES:
            return _steady(tuple(self._down.items()), self._mouse, tuple(self.window_size), tuple(self._viewpoint))
        brief = changes.pressed - self._down.keys()  # held for this reading, released in the next
        self._changes[clock] = _Changes(released=set(brief))
        return Reading(
            frozenset(self._down.keys() | brief),
            frozenset(changes.pressed),
            frozenset(changes.released - brief),
            _partly_down(self._down.items()),
            self._mouse,
            changes.mouse_delta,
            changes.wheel,
            self.window_size,
            self._viewpoint,
            tuple(changes.strokes),
        )

    def begin(self, reading: Reading) -> None:
        """Show systems this reading, until `end`."""
        self.offered, self._before, self._reading_now = reading, self.reading, True
        self.capture(self._before.captured)
        self._real_size, self.window_size = self.window_size, reading.window_size

    def capture(self, keys: frozenset[str]) -> None:
        """Keep these keys from the systems that follow, until this is next called."""
        self.reading = self.offered.without(keys, self._before)

    def end(self) -> None:
        """Finish a step or frame."""
        self._reading_now, self.window_size = False, self._real_size

    def _strike(self, *chord: str) -> None:
        *held, key = chord
        # Windows gives AltGr as Ctrl and Alt.
        shortcut = next((_SHORTCUTS[each, key] for each in held if (each, key) in _SHORTCUTS and "alt" not in held), "")
        if shortcut == "paste":
            if self.wants_paste():
                self.type(self.clipboard.read()[: TEXT_LENGTH.most])
        elif shortcut or key in _EDITING:
            self._note(Stroke(shortcut or key, "", "shift" in held, "ctrl" in held))

    def _note(self, stroke: Stroke) -> None:
        for changes in self._changes.values():
            changes.strokes.append(stroke)

    def _use(self, keys: tuple[str, ...]) -> tuple[str, ...]:
        if self._reading_now and self._clock == "step":
            self.used.update(keys)
        return keys
