"""The widgets that a player works: buttons, checkboxes, sliders and text fields."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tain.assets.cache import Asset
from tain.assets.text import FontLike, font_asset
from tain.components.timing import Event
from tain.components.ui import Text, Widget, to_words
from tain.core.entity import Entity
from tain.core.fields import Field, Flag, Integer, Number, Paint, internal
from tain.core.limits import TEXT_LENGTH, TEXT_SIZE


@dataclass(frozen=True)
class Clicked:
    """A `Button` was used, by mouse, keys or gamepad. `name` is its entity's, if that has one."""

    entity: Entity
    name: str | None


@dataclass(frozen=True)
class Changed:
    """The player has changed a `Slider`, `Checkbox` or `TextField`, which now has this number, flag or text."""

    entity: Entity
    name: str | None
    value: Any


@dataclass(frozen=True)
class Submitted:
    """The player has finished a `TextField`, with Enter or with Done on the gamepad's keyboard."""

    entity: Entity
    name: str | None
    text: str


class Control(Widget, kw_only=True):
    """What `Button`, `Checkbox`, `Slider` and `TextField` share. See also `Widget`.

    Arrows, Tab, the d-pad and the left stick choose among those of the topmost panel; Enter and pad A use one.

    Attributes:
        event: Any dataclass, which it emits when it is clicked, changed or, for a text field, submitted.
        enabled: False greys it out.
        focusable: False leaves it to the mouse, as suits one that is on screen while those keys play the game.
        size: Of its letters, in points. The rest of it is in proportion.
        color: Of its letters, its tick or its knob.
        background: Its colour at rest.
        highlight: Its colour while it is chosen or pointed at.
    """

    event: Event = Event()
    enabled: Flag = Flag(True)
    focusable: Flag = Flag(True)
    size: Number = Number(22, above=0, high=TEXT_SIZE.most)
    color: Paint = Paint((1, 1, 1))
    background: Paint = Paint("#3a4258")
    highlight: Paint = Paint("#2f6fe4")
    lit = internal(Flag(False))
    wants_showing = internal(Flag(False))  # `choose` has picked it, and its menu has yet to scroll to it
    dragged = internal(Flag(False))
    held_key = internal(Field[str, str](""))  # which repeats,
    held_since = internal(Integer(0))  # counting from this step

    @property
    def highlighted(self) -> bool:
        """Whether it is chosen or pointed at."""
        return self.lit

    def choose(self) -> None:
        """Make it the one that the keys and the gamepad are on. A tall menu scrolls to it in the next step."""
        if self._record is not None:
            for kind in CONTROLS:
                for _, (control,) in self._record.world.query(kind):
                    if control.lit:
                        control.lit = False
        self.lit = self.wants_showing = True

    def _emitted(self, kind: type[Clicked | Changed | Submitted]) -> bool:
        record = self._record
        return record is not None and any(event.entity == record.entity for event in record.world.events(kind))


class LetteredControl(Control, kw_only=True):
    """A control with words on it."""

    font: Field[Asset[bytes] | None, FontLike | None] = Field(None, font_asset)
    bold: Flag = Flag(False)


class ValueControl(Control, kw_only=True):
    """A control that holds something which the player can change."""

    @property
    def changed(self) -> bool:
        """Whether the player changed it in the last finished step."""
        return self._emitted(Changed)


class Button(LetteredControl):
    """Emits `Clicked`, and its own `event`, when it is used. It has the lettering of `Text`; see also `Control`."""

    text: Field[str, str | float] = Field("", to_words)

    @property
    def clicked(self) -> bool:
        """Whether it was used in the last finished step."""
        return self._emitted(Clicked)


class Checkbox(LetteredControl, ValueControl):
    """A box to tick, with a `label` beside it. It emits `Changed`, and its own `event`. See also `Control`."""

    label: Field[str, str | float] = Field("", to_words)
    checked: Flag = Flag(False)


class _WithinRange(Number):
    """A slider's value, which reads as the nearest one that its range has."""

    if not TYPE_CHECKING:

        def __get__(self, slider, owner):
            value = super().__get__(slider, owner)
            return value if slider is None else min(max(value, slider.low), slider.high)


class Slider(ValueControl):
    """A knob to drag, or to move with left and right. It emits `Changed`, and its own `event`. See also `Control`.

    Attributes:
        value: It stays between `low` and `high`.
        step: The player's values lie this far apart. With 0 the mouse gives any, and a key moves it a twentieth.
    """

    _positional = 3
    value: Number = _WithinRange(0)
    low: Number = Number(0)
    high: Number = Number(1)
    step: Number = Number(0, low=0)

    def _check(self, siblings: Any, record: Any) -> None:
        self._changing("high", self.high)

    def _changing(self, name: str, value: Any) -> None:
        low, high = (value if name == "low" else self.low), (value if name == "high" else self.high)
        if low > high:
            raise ValueError(f"Slider.high ({high:g}) must be at least Slider.low ({low:g})")


class TextField(LetteredControl, ValueControl):
    """One line for the player to type in. It emits `Changed` with each edit, and `Submitted` at Enter. See `Control`.

    Attributes:
        text: Exactly what was typed.
        placeholder: Shown faintly while there is none.
        max_length: The most letters that the player can put in. A letter with its accents, or an emoji, is one.
        focused: Whether it takes the keyboard, which the game then does not see. Set it to let the player type at once.
    """

    _positional = 1
    text: Field[str, str | float] = Field("", to_words)
    placeholder: Field[str, str | float] = Field("", to_words)
    max_length: Integer = Integer(TEXT_LENGTH.most, low=0, limit=TEXT_LENGTH)
    focused: Flag = Flag(False)
    caret = internal(Integer(TEXT_LENGTH.most))  # an index in the text, or past its end
    mark = internal(Integer(TEXT_LENGTH.most))  # the selection's other end
    scroll = internal(Number(0))  # ems
    touched_at = internal(Integer(0))  # the step from which the caret blinks
    blinking = internal(Flag(False))
    clicked_at = internal(Integer(0))
    clicked_x = internal(Number(-1000))
    pad_key = internal(Integer(-1))  # the chosen key of the gamepad's keyboard, while that is up
    pad_page = internal(Integer(0))

    @property
    def submitted(self) -> bool:
        """Whether the player finished it in the last finished step."""
        return self._emitted(Submitted)

    @property
    def selection(self) -> str:
        """The part of the text that is selected."""
        return self.text[min(self.caret, self.mark) : max(self.caret, self.mark)]


CONTROLS: tuple[type[Control], ...] = (Button, Checkbox, Slider, TextField)
Lettered = Text | LetteredControl
