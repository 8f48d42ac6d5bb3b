"""Ready-made menus: a heading over a column of buttons."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from tain.components.flow import PauseMenu
from tain.components.form import Button, Clicked
from tain.components.settings import OpenSettings
from tain.components.transform import Hidden, Parent
from tain.components.ui import Panel, Text
from tain.components.window import WindowSettings
from tain.core.entity import Entity
from tain.core.limits import MENU_CHOICES
from tain.core.lookup import newest
from tain.core.schedule import only_with
from tain.core.vector import ColorLike
from tain.core.world import World
from tain.systems.flow.fades import is_fading_out

Choices = Mapping[str, object]

_WIDTH, _NARROWEST, _GAP, _HEADING = 300, 36, 4, 44
_NAMES = "menu", "pause_menu"


@dataclass(frozen=True)
class MenuStyle:
    """How a game's menus look.

    Attributes:
        anchor: Where in the window they are, as for any widget.
        panel: The colour behind them.
        opacity: Of that colour.
        heading: The colour of the heading.
        text: The colour of all other letters.
        button: The colour of a button at rest.
        accent: The colour of the one that is chosen.
    """

    anchor: str = "center"
    panel: ColorLike = "#12151d"
    opacity: float = 0.85
    heading: ColorLike = "white"
    text: ColorLike = "white"
    button: ColorLike = "#3a4258"
    accent: ColorLike = "#2f6fe4"

    def add_button(self, world: World, panel: Entity, label: str, event: object, width: float = _WIDTH) -> Entity:
        """One more button in a menu, or in a row of your own there. It is named as the others are."""
        button = _button(self, label, event, width)
        menu_name = next((name for each in world.lineage(panel) if (name := world.name(each)) in _NAMES), "menu")
        return world.spawn(button, Parent(panel), name=f"{menu_name}.{button.text.lower()}")

    def add_numbers(self, world: World, panel: Entity, events: Sequence[object], unlocked: int) -> None:
        """A row of buttons from "1" up, one for each event, to choose a level by. The first `unlocked` can be used."""
        row = world.spawn(Panel(opacity=0, direction="row", padding=0, gap=_GAP), Parent(panel))
        for number, event in enumerate(events, 1):
            width = max((_WIDTH + _GAP) / len(events) - _GAP, _NARROWEST)
            world.get(self.add_button(world, row, str(number), event, width), Button).enabled = number <= unlocked


def menu(
    world: World,
    heading: str,
    choices: Choices,
    note: str = "",
    *,
    style: MenuStyle = MenuStyle(),
    size: float = _HEADING,
) -> Entity:
    """Show a panel named "menu", in place of any other menu. Despawn it to close it.

    Args:
        world: The one to show it in.
        heading: Its large words.
        choices: Each button's label, and the event that it emits. The button "Play" is named "menu.play".
        note: Small words under the heading.
        style: Its place and its colours.
        size: Of the heading, in points.
    """
    return _build(world, "menu", heading, choices, note, style, size)


def _build(world: World, name: str, heading: str, choices: Choices, note: str, style: MenuStyle, size: float) -> Entity:
    if not isinstance(style, MenuStyle):
        raise TypeError(f"a menu's style is a MenuStyle, not {style!r}")
    box = Panel(style.panel, style.opacity, anchor=style.anchor, margin=48, padding=30, radius=20)
    texts = [Text(heading, size, style.heading, bold=True)]
    if note:
        texts.append(Text(f"{note}\n", 17, style.text, width=_WIDTH, fade=0.2))
    buttons = [_button(style, label, event, _WIDTH) for label, event in _checked(choices).items()]
    if repeated := [label for label, count in Counter(each.text.lower() for each in buttons).items() if count > 1]:
        raise ValueError(f"a menu names its buttons by their labels in lower case, and two would be {repeated[0]!r}")
    for order, widget in enumerate([*texts, *buttons], -len(texts) - len(buttons)):
        widget.order = order  # or what an edit adds would come last
    world.despawn(name)  # only now, so that a bad value leaves the other menu up
    panel = world.spawn(box, name=name)
    for text in texts:
        world.spawn(text, Parent(panel))
    for button in buttons:
        world.spawn(button, Parent(panel), name=f"{name}.{button.text.lower()}")
    return panel


def _checked(choices: Choices) -> Choices:
    if not isinstance(choices, Mapping):
        raise TypeError(f"a menu's choices are a dict of labels and events, not {choices!r}")
    MENU_CHOICES.check(len(choices))
    return choices


def _button(style: MenuStyle, label: str, event: object, width: float) -> Button:
    return Button(
        label, event=event, width=width, size=20, color=style.text, background=style.button, highlight=style.accent
    )


def pause_menu(
    world: World,
    choices: Choices,
    note: str = "",
    *,
    style: MenuStyle = MenuStyle(),
    key: str | Iterable[str] = ("escape", "pad_start"),
) -> Entity:
    """A menu named "pause_menu", which stays hidden until `key` pauses the game. Its first button is Resume.

    The key ends the pause again, and so do pad B and any button but one that has `OpenSettings`. It stays shut while a
    `menu` shows or a `Fade` is going out.
    """
    pause = PauseMenu(key)
    panel = _build(world, "pause_menu", "Paused", {"Resume": None, **_checked(choices)}, note, style, _HEADING)
    for component in (pause, Hidden()):
        world.add(panel, component)
    return panel


@only_with(PauseMenu)
def work_pause_menu(world: World, dt: float) -> None:
    """It follows the controls, so that a button's event arrives in a step in which the game runs."""
    panel, (pause,) = world.query(PauseMenu)[-1]
    if "escape" in pause.key and not ((window := newest(world, WindowSettings)) and window.claims_escape):
        if window is None:
            world.add(panel, window := WindowSettings())
        window.claims_escape = True
    is_open, pressed = not world.has(panel, Hidden), any(map(world.input.pressed, pause.key))
    gives_way = world.has("menu", Panel) and not world.has("menu", Hidden)
    if is_open and (pressed or gives_way or not world.paused or _was_left(world, panel)):
        world.input.capture(world.input.reading.captured | world.input.offered.pressed)  # with their release
        world.paused = False
        world.add(panel, Hidden())
    elif pressed and not (world.paused or gives_way or is_fading_out(world)):
        world.paused = True
        world.remove(panel, Hidden)
        next(button for each in world.children(panel) if (button := world.try_get(each, Button))).choose()


def _was_left(world: World, panel: Entity) -> bool:
    clicked = (event.entity for event in world.emitted if isinstance(event, Clicked) and world.alive(event.entity))
    buttons = (world.get(each, Button) for each in clicked if panel in world.lineage(each))
    return world.input.pressed("pad_b") or any(not isinstance(button.event, OpenSettings) for button in buttons)


def plugin(world: World) -> None:
    """Open and close the pause menu."""
    world.add_system(work_pause_menu, "input")
