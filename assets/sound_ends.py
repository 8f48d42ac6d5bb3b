"""Whether a sound file ends before it says that it does. The decoder would play what there is without a word."""

from __future__ import annotations

import os
import struct
from typing import BinaryIO

_NOT_YET_KNOWN = 0x7FFF0000  # a program that writes a WAV to a pipe gives a length of this or more
_WAV_SLACK = 64  # bytes, since some programs count the header as sound
_MP3_SLACK = 2 * 1152  # samples, since some count the frame that holds the count


def is_cut_off(file: BinaryIO, form: str, missing_samples: int) -> bool:
    """`form` is libsndfile's name for the format, and `missing_samples` how many fewer it read than it expected."""
    size = file.seek(0, os.SEEK_END)
    if form in ("WAV", "WAVEX"):
        return _end_of_wav(file) > size + _WAV_SLACK
    if form == "OGG":
        return _end_of_ogg(file) > size
    return missing_samples > _MP3_SLACK and _states_its_length(file) if form == "MP3" else missing_samples > 0


def _end_of_wav(file: BinaryIO) -> int:
    layout, at = "<4sI" if _read(file, 0, 4) == b"RIFF" else ">4sI", 12
    while len(header := _read(file, at, 8)) == 8:
        name, length = struct.unpack(layout, header)
        if name == b"data":
            return int(at + 8 + length) if length < _NOT_YET_KNOWN else 0
        at += 8 + length + length % 2
    return 0


def _end_of_ogg(file: BinaryIO) -> int:
    """Each page's header ends in a count, and that many lengths follow it."""
    at = 0
    while (header := _read(file, at, 27)) and b"OggS".startswith(header[:4]):
        at += 27 + header[-1] + sum(file.read(header[-1]))
    return at


def _states_its_length(file: BinaryIO) -> bool:
    """Whether an MP3's first frame counts the others. If not, the decoder only guesses from the file's size."""
    tag, start = _read(file, 0, 10), 0
    if tag.startswith(b"ID3"):
        start = 10 + sum(byte << 7 * place for place, byte in enumerate(tag[:5:-1]))
    frame = _read(file, start, 48)
    at = max(frame.find(b"Xing"), frame.find(b"Info"))
    return at >= 0 and bool(int.from_bytes(frame[at + 4 : at + 8]) & 1)


def _read(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(at)
    return file.read(count)
