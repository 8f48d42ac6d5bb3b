"""Tunes made of tones."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from tain.assets.sounds import SAMPLE_RATE, tone
from tain.core.arguments import checked, to_items
from tain.core.fields import to_number, to_positive
from tain.core.limits import SOUND_SAMPLES
from tain.core.maths import Array

_MIDDLE_C = 261.63  # hertz


def melody(
    notes: Iterable[float | None], beat: float = 0.25, ring: float = 1, *, wave: str = "bell", loop: bool = False
) -> Array:
    """Notes one after another, as samples that peak at 0.8. Two loops of one length can be mixed by adding.

    Args:
        notes: In semitones above middle C, so that 12 is an octave up and -3 is the A below. None is a rest.
        beat: The seconds from one note to the next.
        ring: The seconds that each takes to die away.
        wave: "bell", or any that `tone` takes.
        loop: Whether the last notes ring on under the first, so that it repeats without a gap.
    """
    notes = checked("a melody's notes", to_items, notes)
    pitches = [None if note is None else checked("a melody's note", _pitch, note) for note in notes]
    beat, ring = checked("a melody's beat", to_positive, beat), checked("a melody's ring", to_positive, ring)
    if not any(pitches):
        raise ValueError("a melody needs at least one note")
    SOUND_SAMPLES.check(len(pitches) * max(beat, ring) * SAMPLE_RATE, "a melody's notes")
    step, struck = max(round(beat * SAMPLE_RATE), 1), {each: _strike(each, ring, wave) for each in {*pitches} if each}
    length, tail = len(pitches) * step, len(next(iter(struck.values())))
    samples = np.zeros(max(length - step + tail, length), np.float32)
    for number, pitch in enumerate(pitches):
        if pitch:
            samples[number * step : number * step + tail] += struck[pitch]
    if loop:
        samples = np.pad(samples, (0, -len(samples) % length)).reshape(-1, length).sum(0)
    return np.asarray(samples * np.float32(0.8 / (np.abs(samples).max() or 1)))


def _pitch(note: float) -> float:
    if not -60 <= to_number(note) <= 60:
        raise ValueError(f"expected semitones from middle C, from -60 to 60, not {note!r}")
    return float(_MIDDLE_C * 2 ** (note / 12))


def _strike(pitch: float, seconds: float, wave: str) -> Array:
    if wave != "bell":
        return tone(pitch, seconds, wave=wave)
    return tone(pitch, seconds) + 0.25 * tone(2.003 * pitch, seconds)  # an octave that is a little off, and shimmers
