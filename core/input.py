"""Keys, mouse and gamepad as a world sees them: one unchanging reading for each step."""

from __future__ import annotations

import string
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from tain.core.errors import NotFoundError, suggestion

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


@dataclass(frozen=True)
class Reading:
    """All input during one step or frame. `pressures` has the held keys that are only partly down.

    `viewpoint` is input too, since what a click picks depends on it.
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


@dataclass
class _Changes:
    """What has happened since a reading was last taken."""

    pressed: set[str] = field(default_factory=set)
    released: set[str] = field(default_factory=set)
    mouse_delta: tuple[float, float] = (0.0, 0.0)
    wheel: float = 0.0


def checked_key(key: str, actions: Iterable[str] = ()) -> str:
    """A key's name, or `NotFoundError` with the nearest key or action."""
    if key not in KEYS:
        meant = {"esc": "escape", "return": "enter", " ": "space"}.get(key, str(key).lower())
        what = "key or action" if actions else "key"
        raise NotFoundError(f"no {what} named {key!r}.{suggestion(meant, [*KEYS, *actions])}")
    return key


class Input:
    """What the player is doing. Systems read it; the window and tests feed it.

    Steps and frames each see every change once, however many of one there are to the other. Mouse positions are in
    window points from the top left. Wherever a method takes a key, an action that `Actions` has named will do.
    """

    def __init__(self) -> None:
        self.reading = Reading()
        """What the running step or frame sees, or between them what the last one saw."""
        self.window_size = self.reading.window_size
        """The window's width and height in points."""
        self.actions: Callable[[], Mapping[str, tuple[str, ...]]] = dict  # gives the keys of each action, as of now
        self.used: set[str] = set()
        """The keys that steps have asked about, and "wheel" if they have read that."""
        self._clock = "step"  # that the latest reading was taken for
        self._viewpoint = self.reading.viewpoint
        self._down: dict[str, float] = {}
        self._mouse = self.reading.mouse
        self._changes = {"step": _Changes(), "frame": _Changes()}
        self._reading_now = False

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
    def viewpoint(self) -> tuple[float, ...]:
        """Where the player has moved the view of a level that has no camera; empty until then."""
        return self.reading.viewpoint if self._reading_now else self._viewpoint

    @viewpoint.setter
    def viewpoint(self, viewpoint: tuple[float, ...]) -> None:
        self._viewpoint = viewpoint

    def press(self, key: str, pressure: float = 1.0) -> None:
        """Hold a key down until `release`. For an action, that is its first key."""
        if not 0 < pressure <= 1:
            raise ValueError(f"a key's pressure is more than 0 and at most 1, not {pressure!r}")
        key = self.keys(key)[0]
        if key not in self._down:
            for changes in self._changes.values():
                changes.pressed.add(key)
        self._down[key] = pressure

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
        brief = changes.pressed - self._down.keys()  # held for this reading, released in the next
        self._changes[clock] = _Changes(released=set(brief))
        return Reading(
            frozenset(self._down.keys() | brief),
            frozenset(changes.pressed),
            frozenset(changes.released - brief),
            tuple(sorted(item for item in self._down.items() if item[1] != 1)),
            self._mouse,
            changes.mouse_delta,
            changes.wheel,
            self.window_size,
            self._viewpoint,
        )

    def begin(self, reading: Reading) -> None:
        """Show systems this reading, until `end`."""
        self.reading, self._reading_now = reading, True
        self._real_size, self.window_size = self.window_size, reading.window_size

    def end(self) -> None:
        """Finish a step or frame."""
        self._reading_now, self.window_size = False, self._real_size

    def _use(self, keys: tuple[str, ...]) -> tuple[str, ...]:
        if self._reading_now and self._clock == "step":
            self.used.update(keys)
        return keys
