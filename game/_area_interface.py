"""TEMPORARY: public names and standard systems of one area."""

from typing import Any

from tain.assets.sounds import SAMPLE_RATE, sound_clip, tone
from tain.components.actions import Actions
from tain.components.sound import Music, Sound, SoundLoop, Volume
from tain.components.timing import Lifetime, Timer, TimerDone, Tween
from tain.components.ui import Button, Clicked, Panel, Text
from tain.systems.actions import actions
from tain.systems.buttons import buttons, pointer_over_ui, ui_box
from tain.systems.sound import sounds, sounds_played
from tain.systems.timers import timers
from tain.systems.tweens import tweens

__all__ = [
    "SAMPLE_RATE", "Actions", "Button", "Clicked", "Lifetime", "Music", "Panel", "Sound", "SoundLoop", "Text", "Timer",
    "TimerDone", "Tween", "Volume", "pointer_over_ui", "sound_clip", "sounds_played", "tone", "ui_box",
]  # fmt: skip
SYSTEMS: list[tuple[Any, str]] = [  # (system, stage)
    (actions, "update"),  # these two come before a game's own systems
    (buttons, "update"),
    (tweens, "builtin"),
    (sounds, "builtin"),  # before `timers`, so that a sound on an entity's last step is heard
    (timers, "builtin"),
]
