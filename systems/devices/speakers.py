"""Plays a world's sounds through pyglet. Its media code is loaded only for a game that has some."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

import tain.systems.render.gl.context  # noqa: F401  (sets pyglet's options)
from tain.assets.sounds import Audio
from tain.components.sound import Music, Sound, SoundLoop, Volume
from tain.components.transform import Transform
from tain.core.lookup import newest
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.audio.sound import heard, latest_sounds, listener
from tain.systems.devices.failures import FailureLog
from tain.systems.devices.xaudio2 import end_buffers_without_waiting, keep_pitch

VOICES = 32  # the most sounds, and the most loops, at once: drivers have only so many
RETRY_SECONDS = 2.0  # after which a loop or music that the driver failed on starts again
_TAIL = 1.0  # seconds past a sound's end after which it is let go, even if its driver has not reported that


@contextmanager
def _quiet_terminal() -> Iterator[None]:
    """Drop what C libraries write to standard error, as ALSA does at length when there is no device."""
    kept = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


@cache
def _media(failures: FailureLog) -> tuple[Any, Any] | None:
    """What `_open_driver` gives, or None if it fails."""
    try:
        return _open_driver()
    except Exception as error:
        failures.note(error)
        return None


@cache
def _open_driver() -> tuple[Any, Any]:
    """pyglet's player class, and a class of source for it that reads from an array."""
    with _quiet_terminal() if sys.platform == "linux" else nullcontext():  # pythonw has no standard error
        from pyglet.media import Player, get_audio_driver
        from pyglet.media.codecs import AudioData, AudioFormat, Source
    driver = get_audio_driver()  # type: ignore[no-untyped-call]
    if type(driver).__name__ == "XAudio2Driver":
        keep_pitch(driver)
        end_buffers_without_waiting()

    class Samples(Source):
        """It loops by itself, since a player that loops leaves a gap."""

        def __init__(self, audio: Audio, loop: bool, mono: bool) -> None:
            self._samples, self._loop, self._mono, self._cursor = audio.samples, loop, mono, 0
            self.audio_format: Any = AudioFormat(1 if mono else audio.samples.shape[1], 16, audio.rate)
            self._duration: Any = audio.seconds

        def is_precise(self) -> bool:
            return True

        def seek(self, timestamp: float) -> None:
            self._cursor = round(timestamp * self.audio_format.sample_rate)

        def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> AudioData | None:
            end = self._cursor + max(num_bytes // self.audio_format.bytes_per_frame, 1)
            end = end if self._loop else min(end, len(self._samples))
            if end <= self._cursor:
                return None
            part = self._samples[np.arange(self._cursor, end) % len(self._samples)]
            self._cursor = end
            data = (part.mean(1).astype(np.int16) if self._mono else part).tobytes()
            return AudioData(data, len(data))

    return Player, Samples


@dataclass
class _Voice:
    """A sound and its pyglet player. If the driver fails, it has no player for a while and then tries a new one."""

    audio: Audio
    failures: FailureLog
    loop: bool
    placed: bool
    player: Any = None
    retry_at: float = 0.0
    fade: float = 0.0  # seconds
    level: float = 0.0  # how far it has faded in
    volume: float = 0.0

    def tune(self, paused: bool, **settings: Any) -> None:
        try:
            if self.player is None and time.monotonic() >= self.retry_at and (media := _media(self.failures)):
                player_class, source_class = media
                self.player = player_class()
                # Drivers give a direction only to one channel.
                self.player.queue(source_class(self.audio, self.loop, mono=self.placed))
            if self.player is not None:
                self._tell(paused, settings)
        except Exception as error:
            self.failures.note(error)
            self.stop()
            self.retry_at = time.monotonic() + RETRY_SECONDS

    def _tell(self, paused: bool, settings: dict[str, Any]) -> None:
        for name, value in settings.items():
            if getattr(self.player, name) != value:
                setattr(self.player, name, value)
        if self.player.playing == paused and self.player.source is not None:
            (self.player.pause if paused else self.player.play)()

    @property
    def finished(self) -> bool:
        player = self.player
        if player is None or player.source is None:
            return True
        return bool(player.time > player.source.duration / player.pitch + _TAIL)

    def stop(self) -> None:
        player, self.player = self.player, None
        for end in (player.pause, player.delete) if player else ():
            try:
                end()
            except Exception as error:
                self.failures.note(error)


class Speakers:
    """Makes what is heard follow a world. With no audio device, or a failing one, it goes on in silence."""

    def __init__(self) -> None:
        self.failures = FailureLog("audio")
        self._once: list[tuple[Sound, _Voice]] = []
        self._loops: dict[Hashable, _Voice] = {}
        self._music: dict[Hashable, _Voice] = {}
        self._last_update = time.monotonic()

    @property
    def players(self) -> list[Any]:
        """The pyglet players that it holds."""
        voices = [*(voice for _, voice in self._once), *self._loops.values(), *self._music.values()]
        return [voice.player for voice in voices if voice.player is not None]

    def after_step(self, world: World) -> None:
        """Start the sounds of the step that has just been played. The same sound twice in a step plays once."""
        for sound in list(dict.fromkeys(latest_sounds(world)))[:VOICES]:
            if len(self._once) == VOICES:
                self._once.pop(0)[1].stop()
            voice = _Voice(sound.clip.value, self.failures, loop=False, placed=sound.at is not None)
            self._once.append((sound, voice))
            _place(voice, sound, heard(listener(world), sound.at, sound.reach), _volume(world), paused=False)

    def update(self, world: World, paused: bool) -> None:
        """Once a frame: hear from the camera, and start, change or stop loops and music to match their components."""
        if Audio.in_use:
            _media(self.failures)  # opening the device takes a moment, better spent as a level starts than later
        before, self._last_update = self._last_update, time.monotonic()
        if not (self._once or self._loops or self._music or world.having(SoundLoop) or world.having(Music)):
            return
        ears, volume = listener(world), _volume(world)
        for sound, voice in self._once.copy():
            if voice.finished:
                voice.stop()
                self._once.remove((sound, voice))
            else:
                _place(
                    voice,
                    sound,
                    heard(ears, sound.at, sound.reach),
                    volume,
                    paused or (world.paused and sound.at is not None),
                )
        self._follow_loops(world, ears, volume, paused)
        self._follow_music(world, volume, paused, 0.0 if paused else min(self._last_update - before, 0.25))

    def _follow_loops(self, world: World, ears: Transform | None, volume: Volume, paused: bool) -> None:
        audible = []
        for entity, (loop,) in world.query(SoundLoop):
            transform = world.try_get(entity, Transform)
            arriving = heard(ears, None if transform is None else transform.world_position, loop.reach)
            if loop.volume:
                audible.append(((entity, loop.clip.value, transform is not None), loop, arriving))
        loudest = sorted(audible, key=lambda each: -each[1].volume * each[2][0])[:VOICES]
        for gone in self._loops.keys() - {key for key, _, _ in loudest}:
            self._loops.pop(gone).stop()
        for key, loop, arriving in loudest:
            if key not in self._loops:
                self._loops[key] = _Voice(loop.clip.value, self.failures, loop=True, placed=key[2])
            _place(self._loops[key], loop, arriving, volume, paused or (world.paused and key[2]))

    def _follow_music(self, world: World, volume: Volume, paused: bool, seconds: float) -> None:
        wanted = {(music.clip.value, music.loop): music for _, (music,) in world.query(Music)[-VOICES:]}
        for (audio, loop), music in wanted.items():
            if (audio, loop) not in self._music:
                self._music[audio, loop] = _Voice(audio, self.failures, loop=loop, placed=False)
            voice = self._music[audio, loop]
            voice.fade, voice.volume = music.fade, music.volume
        for key, voice in list(self._music.items()):
            change = seconds / voice.fade if voice.fade else 1.0
            voice.level = min(voice.level + change, 1.0) if key in wanted else voice.level - change
            if key in wanted or (voice.level > 0 and not paused):
                voice.tune(paused, volume=voice.volume * voice.level * volume.music)
            else:
                self._music.pop(key).stop()

    def close(self) -> None:
        """Stop everything."""
        while self._once:
            self._once.pop()[1].stop()
        for voices in (self._loops, self._music):
            while voices:
                voices.popitem()[1].stop()


def _volume(world: World) -> Volume:
    return newest(world, Volume) or Volume()


def _place(voice: _Voice, sound: Sound | SoundLoop, arriving: tuple[float, Vec3], volume: Volume, paused: bool) -> None:
    share, way = arriving
    voice.tune(paused, volume=sound.volume * share * volume.effects, pitch=sound.pitch, position=tuple(way))
