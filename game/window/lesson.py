"""The keys that a level with a `Lesson` gets."""

from tain.components.reflection import Lesson
from tain.playing.loop import Loop
from tain.playing.player_loop import PlayerLoop

LESSON_KEYS = (
    ("{enter}", "Go or stop"),
    ("{space}", "One step"),
    ("{s}", "Stencil: keeps a reflection inside its mirror"),
    ("{a}", "Attenuation: fades it with height"),
    ("{g}", "Gloss maps: vary it across the surface"),
    ("{c}", "Clipping: oblique near plane, clip plane, off"),
)
_SWITCHES = {"s": "stencil", "a": "attenuation", "g": "gloss"}
_CLIPPING = {"oblique": "oblique near plane", "plane": "clip plane", "off": "off"}


def press_lesson_key(name: str, lesson: Lesson, loop: Loop | PlayerLoop) -> str | None:
    """Do what a key does. Returns what it changed, in words, unless the window shows that already."""
    if name in _SWITCHES:
        field = _SWITCHES[name]
        setattr(lesson, field, not getattr(lesson, field))
        return f"{field.capitalize()} {'on' if getattr(lesson, field) else 'off'}"
    if name == "c":
        ways = Lesson.clipping.options
        lesson.clipping = ways[(ways.index(lesson.clipping) + 1) % len(ways)]
        return f"Clipping: {_CLIPPING[lesson.clipping]}"
    if name == "enter":
        loop.paused = not loop.paused
    elif name == "space":
        loop.single_step()
    return None
