"""Sounds as arrays, from files or from code."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, TypeAlias
from weakref import WeakSet

import numpy as np

from tain.assets.cache import Asset, fingerprint, frozen
from tain.assets.sound_ends import is_cut_off
from tain.core.errors import AssetError, suggestion
from tain.core.fields import to_integer, to_positive
from tain.core.folders import PathLike
from tain.core.limits import SOUND_RATE, SOUND_SAMPLES
from tain.core.maths import Array

SAMPLE_RATE = 44_100
"""Samples a second of a sound that is given as a bare array."""

_LOUDEST = 32_767
_BLOCK = 1 << 18  # frames decoded at a time, so that a long file is never in memory as floats


@dataclass(frozen=True, eq=False)
class Audio:
    """16-bit samples, shaped (frames, 1) or (frames, 2), and how many frames go by in a second."""

    in_use: ClassVar[WeakSet[Audio]] = WeakSet()
    samples: Array
    rate: int

    def __post_init__(self) -> None:
        self.in_use.add(self)

    @property
    def seconds(self) -> float:
        """How long it lasts."""
        return len(self.samples) / self.rate


ClipLike: TypeAlias = PathLike | Array | Asset[Audio]


def sound_clip(source: ClipLike, rate: int = SAMPLE_RATE) -> Asset[Audio]:
    """The shared sound for a WAV, Ogg, FLAC or MP3 file, or for an array with `rate` samples a second.

    An array is shaped (frames,), or (frames, 2) for stereo, and holds floats from -1 to 1, or int16.
    """
    if isinstance(source, Asset):
        return source
    if isinstance(source, str | os.PathLike):
        return Asset.open(source, read_sound)
    samples = np.asarray(source)
    samples = samples[:, None] if samples.ndim == 1 else samples
    if samples.ndim != 2 or not samples.size or samples.shape[1] > 2:
        given = f"an array of shape {np.shape(source)}" if samples.ndim else repr(source)
        raise ValueError(f"expected a sound's path, or an array shaped (frames,) or (frames, 2), not {given}")
    SOUND_SAMPLES.check(samples.size)
    if samples.dtype != np.int16 and (samples.dtype.kind != "f" or not np.isfinite(samples).all()):
        raise ValueError("a sound's samples are finite floats from -1 to 1, or int16")
    audio = Audio(frozen(_to_int16(samples)), to_integer(rate, low=1000, limit=SOUND_RATE))
    return Asset.holding((fingerprint(audio.samples), audio.rate), audio)


def _to_int16(samples: Array) -> Array:
    if samples.dtype == np.int16:
        return samples
    return np.asarray(np.rint(np.clip(samples, -1, 1) * np.float32(_LOUDEST)), np.int16)


def read_sound(path: Path) -> Audio:
    """Decode a sound file. One with more than two channels is mixed down to one."""
    import soundfile

    try:
        # It gets no name, from whose suffix it would guess a format. On Windows, libsndfile has a C runtime of its
        # own, in which Python's file numbers mean nothing.
        with (
            path.open("rb") as named,
            open(named.fileno(), "rb", closefd=False) as stream,
            soundfile.SoundFile(stream if os.name == "nt" else stream.fileno(), closefd=False) as file,
        ):
            SOUND_SAMPLES.check(file.frames * file.channels, str(path))
            SOUND_RATE.check(file.samplerate, str(path))
            blocks = []
            while len(block := np.nan_to_num(file.read(_BLOCK, "float32", always_2d=True))):
                blocks.append(_to_int16(block if file.channels <= 2 else block.mean(1, keepdims=True)))
    except soundfile.LibsndfileError as error:
        reason = error.error_string.rstrip(".")
        raise AssetError(f"{path}: not a sound that can be read ({reason}); use WAV, Ogg, FLAC or MP3") from None
    if not blocks:
        raise AssetError(f"{path}: there is no sound in it")
    samples = np.concatenate(blocks)
    with path.open("rb") as whole:
        if is_cut_off(whole, file.format, file.frames - len(samples)):
            raise AssetError(f"{path}: it is cut off at {len(samples) / file.samplerate:.2f} s; copy or save it again")
    samples.flags.writeable = False
    return Audio(samples, file.samplerate)


_WAVES: dict[str, Callable[[Array], Array]] = {
    "sine": lambda turns: np.sin(2 * np.pi * turns),
    "triangle": lambda turns: 4 * abs((turns - 0.25) % 1 - 0.5) - 1,
    "square": lambda turns: np.where(turns % 1 < 0.5, 0.5, -0.5),  # half as high, to sound about as loud
    "saw": lambda turns: (turns + 0.5) % 1 - 0.5,
    "noise": lambda turns: np.random.default_rng(0).uniform(-1, 1, int(turns[-1]) + 1)[turns.astype(int)],
}


def tone(
    frequency: float = 440, seconds: float = 0.2, *, to: float | None = None, wave: str = "sine", fade: bool = True
) -> Array:
    """A note as samples, peaking at a half so that two can be added. `numpy.concatenate` makes a tune of several.

    Args:
        frequency: Its pitch in hertz.
        seconds: Its length.
        to: A pitch to slide to.
        wave: "sine", "triangle", "square", "saw" or "noise".
        fade: Whether it dies away like a plucked string. Without, it is level from end to end, for looping.
    """
    if wave not in tuple(_WAVES):
        raise ValueError(f"a tone's wave is one of {tuple(_WAVES)}, not {wave!r}.{suggestion(str(wave), _WAVES)}")
    pitches = [to_positive(pitch) for pitch in (frequency, frequency if to is None else to)]
    if max(pitches) > SAMPLE_RATE / 2:
        raise ValueError(f"a tone's pitch is at most {SAMPLE_RATE // 2} hertz, not {max(pitches):g}")
    SOUND_SAMPLES.check(to_positive(seconds) * SAMPLE_RATE)
    frames = max(round(seconds * SAMPLE_RATE), 1)
    steps = np.geomspace(pitches[0], pitches[1], frames) / SAMPLE_RATE
    samples = 0.5 * _WAVES[wave](np.cumsum(steps) - steps)
    if fade:
        attack = np.minimum(np.arange(frames) / (0.004 * SAMPLE_RATE), 1)  # a sudden start would click
        samples *= attack * np.linspace(1, 0, frames) ** 2
    return samples.astype(np.float32)
