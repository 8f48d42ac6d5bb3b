"""Radiance `.hdr` pictures, which Pillow does not read."""

import re

import numpy as np

from tain.core.limits import IMAGE_PIXELS
from tain.core.maths import Array

_HEADER = re.compile(rb"\n\r?\n([-+])Y +([1-9]\d*) +([-+])X +([1-9]\d*) *\r?\n")
_SCALES = np.ldexp(np.arange(256) > 0, np.arange(256) - 136, dtype=np.float64).astype(np.float32)


def radiance_size(data: bytes) -> tuple[int, int]:
    """The height and width that a file declares."""
    header = _header(data)
    return int(header[2]), int(header[4])


def read_radiance(data: bytes) -> Array:
    """Linear RGB as read-only float32, top row first."""
    header, (height, width) = _header(data), radiance_size(data)
    IMAGE_PIXELS.check(height * width)
    start, size = header.end(), 4 * width * height
    marker = bytes([2, 2, width >> 8 & 255, width & 255])  # starts each run-length encoded row
    if 8 <= width < 32768 and data.startswith(marker, start):
        planes = np.frombuffer(_unpacked(data, start, marker, height, width), np.uint8)
        rgbe = planes.reshape(height, 4, width).transpose(0, 2, 1)
    elif len(data) - start >= size:
        rgbe = np.frombuffer(data, np.uint8, size, start).reshape(height, width, 4)
    else:
        raise ValueError("the file is cut off")
    rgbe = rgbe[:: 1 if header[1] == b"-" else -1, :: 1 if header[3] == b"+" else -1]
    light: Array = np.multiply(rgbe[..., :3], _SCALES[rgbe[..., 3:]], order="C")
    light.flags.writeable = False
    return light


def _header(data: bytes) -> re.Match[bytes]:
    header = _HEADER.search(data)
    if header is None:
        raise ValueError("its header gives no size, such as -Y 512 +X 1024")
    if b"FORMAT=32-bit_rle_xyze" in data[: header.start()]:
        raise ValueError("its colours are XYZ, not RGB")
    return header


def _unpacked(data: bytes, at: int, marker: bytes, height: int, width: int) -> bytearray:
    """Each row's red, green, blue and exponents, one after another."""
    planes, size = bytearray(), len(data)
    for row in range(height):
        end, marked = 4 * width * (row + 1), data.startswith(marker, at)
        at += len(marker)
        while marked and at < size and len(planes) < end:
            count = data[at]
            if count > 128:
                planes += data[at + 1 : at + 2] * (count - 128)
                at += 2
            else:
                planes += data[at + 1 : at + 1 + count]
                at += 1 + count
        if len(planes) != end:
            raise ValueError(f"row {row} is damaged or cut off")
    return planes
