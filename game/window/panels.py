"""What the window's panels say."""

from __future__ import annotations

from collections.abc import Iterable
from importlib.metadata import version

from tain.components.character import PlayerControls
from tain.components.controls import FlyControls, OrbitControls
from tain.components.flow import PauseMenu
from tain.components.reflection import Lesson
from tain.components.settings import SettingsMenu
from tain.core.input import KEYS
from tain.core.world import World
from tain.playing.report import FrameReport
from tain.scripts.faults import Fault
from tain.systems.control.controls import default_camera_gestures
from tain.systems.devices.keyboard import key_label
from tain.window.lesson import LESSON_KEYS
from tain.window.sheet import ACCENT, ALARM, CHIP, DIM, SPACE, Cell, Row, Sheet, note, title

ENGINE_KEYS = (
    ("F1", "This help"),
    ("F2", "Screen, window size and quality"),
    ("F3", "Statistics"),
    ("F4", "Look inside: stencil, cubemap, shadow map"),
    ("F5", "Restart"),
    ("F6", "Pause or resume"),
    ("F7", "One step"),
    ("F8", "Timeline: rewind and resume"),
    ("F9", "Inspector: select, change and keep"),
    ("F12", "Screenshot"),
    ("{alt}+Enter", "Fullscreen"),
)
LEVEL_KEYS: dict[type, tuple[tuple[str, str], ...]] = {  # a key's name in braces gives its label
    OrbitControls: (("Drag, arrows", "Turn and raise the camera"), ("Wheel", "Zoom"), ("Shift+drag", "Pan")),
    FlyControls: (
        ("{w} {a} {s} {d}", "Fly; faster with Shift"),
        ("{q} {e}", "Sink and rise"),
        ("Mouse, arrows", "Look around"),
    ),
    Lesson: LESSON_KEYS,
}
INSPECTION_CAPTIONS = {
    "stencil": "Stencil: how many mirrors deep each pixel lies, from grey for none through blue and green to red",
    "cubemap": "Cubemap: the six faces that a curved mirror sees",
    "shadow": "Shadow map: depth as the light sees it",
}
_MOST_SYSTEMS = 6
_MOST_ACTIONS = 12
_MOST_LETTERS = 900  # of a fault's message; the terminal has it whole


def help_sheet(name: str, description: str, world: World, escape_quits: bool) -> Sheet:
    """The level's name and docstring, then every key that works in it."""
    level_keys = keys_of_level(world)
    paragraphs = [" ".join(paragraph.split()) for paragraph in description.split("\n\n") if paragraph]
    rows = (
        title(name),
        *((Cell(paragraph, color=DIM),) for paragraph in paragraphs),
        SPACE,
        *_beside(_key_rows([*_labelled(ENGINE_KEYS), *[("Esc", "Quit")] * escape_quits]), _key_rows(level_keys)),
        SPACE,
        note("Save the level's file to change the running game."),
        note(f"tain {version('tain')}, a Python game engine whose mirrors are right. MIT licence."),
    )
    return Sheet(rows, (0.5, 0.5), widest=900 if level_keys else 560, padding=22)


def keys_of_level(world: World) -> list[tuple[str, str]]:
    """The keys that a level's components use, as they are labelled on the player's keyboard, and what each does."""
    rows = _labelled(pair for kind, pairs in LEVEL_KEYS.items() if world.query(kind) for pair in pairs)
    if gestures := default_camera_gestures(world):
        rows.append((", ".join(gestures).capitalize(), "Look around the level"))
    for _, (controls,) in world.query(PlayerControls):
        ways = (controls.forward, controls.left, controls.back, controls.right)
        rows.append((" ".join(label for way in ways for label in _labels(way, world)[:1]), "Walk"))
        rows.append((", ".join(_labels(controls.jump, world)), "Jump"))
    for action, keys in list(world.input.actions().items())[:_MOST_ACTIONS]:
        rows.append((", ".join(_labels(keys, world)), action.replace("_", " ").capitalize()))
    pause_keys = [key for _, (pause,) in world.query(PauseMenu) for key in pause.key]
    settings_keys = [key for _, (menu,) in world.query(SettingsMenu) for key in menu.key if key not in pause_keys]
    rows += (", ".join(_labels(pause_keys, world)), "Pause"), (", ".join(_labels(settings_keys, world)), "Settings")
    return [row for row in dict.fromkeys(rows) if row[0]]


def _labels(names: Iterable[str], world: World) -> list[str]:
    """Those of the keyboard and the mouse, for some keys or actions."""
    actions = world.input.actions()
    keys = [key for name in names for key in actions.get(name, (name,))]
    return [key_label(key) for key in keys if key in KEYS and not key.startswith("pad_")]


def _labelled(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    labels = {key: key_label(key) for key in KEYS}
    return [(keys.format_map(labels), meaning) for keys, meaning in pairs]


def _key_rows(pairs: Iterable[tuple[str, str]]) -> list[Row]:
    return [(Cell(key, 12.5, bold=True, chip=CHIP), Cell(meaning)) for key, meaning in pairs]


def _beside(left: list[Row], right: list[Row]) -> list[Row]:
    blank = (Cell(""), Cell(""))
    left = left + [blank] * (len(right) - len(left))
    return [(*row, Cell(" "), *right[n]) if n < len(right) else row for n, row in enumerate(left)]


def stats_sheet(report: FrameReport, frames_a_second: float, picture: str) -> Sheet:
    """Time by system and by pass, and the counts."""
    slowest = sorted(report.systems.items(), key=lambda item: -item[1])
    systems = dict(slowest[:_MOST_SYSTEMS])
    if rest := slowest[_MOST_SYSTEMS:]:
        systems[f"{len(rest)} more"] = sum(seconds for _, seconds in rest)
    rows = (
        title(f"{frames_a_second:.0f} frames a second"),
        note(picture),
        *_times("Systems", systems),
        *_times("Passes", report.passes),
        SPACE,
        *(_figure(name.replace("_", " ").capitalize(), f"{count:,}") for name, count in report.counts.items()),
    )
    return Sheet(rows, (1, 0), widest=300)


def _times(heading: str, seconds: dict[str, float]) -> list[Row]:
    total = (
        Cell(heading, 13, ACCENT, True),
        Cell(f"{1000 * sum(seconds.values()):.2f} ms", 13, ACCENT, True, right=True),
    )
    return [SPACE, total, *(_figure(name, f"{1000 * each:.2f} ms") for name, each in seconds.items())]


def _figure(name: str, figure: str) -> Row:
    return Cell(name, 12.5, DIM), Cell(figure, 12.5, right=True)


def fault_sheet(fault: Fault) -> Sheet:
    """Where a mistake is, its line of source, and what is wrong."""
    place = "Something went wrong" if fault.path is None else fault.path.name
    message = fault.message if len(fault.message) <= _MOST_LETTERS else fault.message[:_MOST_LETTERS] + "…"
    rows = (
        title(f"{place}, line {fault.line}" if fault.line else place, ALARM),
        *([note(str(fault.path))] if fault.path else []),
        *([SPACE, (Cell(fault.source.strip()[:_MOST_LETTERS], 15, chip=CHIP),)] if fault.source else []),
        SPACE,
        (Cell(message, 15),),
        SPACE,
        note("Mend it and save: the game goes on from where it is."),
    )
    return Sheet(rows, (0, 0), widest=760)
