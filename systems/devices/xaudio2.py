"""Mends pyglet's XAudio2 driver, which Windows uses."""

from importlib import import_module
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


def end_buffers_without_waiting() -> None:
    """pyglet's callback waits for a lock under which its worker calls XAudio2. Under Wine, that locks up."""
    adaptation = import_module("pyglet.media.drivers.xaudio2.adaptation")

    def on_buffer_end(player: Any, context: int) -> None:
        player._audio_data_in_use.popleft()
        if player._pyglet_source_exhausted and not player._audio_data_in_use:
            adaptation.MediaEvent("on_eos").sync_dispatch_to_player(player.player)

    adaptation.XAudio2AudioPlayer.on_buffer_end = on_buffer_end
