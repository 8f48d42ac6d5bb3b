"""Makes pyglet's XAudio2 driver, which Windows uses, keep a sound's pitch."""

from typing import Any

HIGHEST_PITCH = 4.0  # that a sound may ask for


def keep_pitch(driver: Any) -> None:
    """Lift pyglet's cap of 2, and put a mono voice's pitch back each time that placing it resets that to 1."""
    engine = driver._xa2_driver
    engine.max_frequency_ratio = HIGHEST_PITCH
    place = engine._apply3d

    def place_at_pitch(voice: Any, batch: int) -> None:
        place(voice, batch)
        voice._voice.SetFrequencyRatio(engine._in_use[voice].player.pitch, batch)  # in one batch, so no gap is heard

    engine._apply3d = place_at_pitch
