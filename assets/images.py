"""Pictures as arrays, from files or from code."""

from __future__ import annotations

import io
import math
import os
import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tain.assets.cache import Asset, fingerprint, frozen
from tain.assets.radiance import radiance_size, read_radiance
from tain.core.errors import AssetError, LimitError
from tain.core.limits import IMAGE_PIXELS
from tain.core.maths import Array

# Pillow knows more, but hands some of them to other programs to run.
_FORMATS = ("PNG", "JPEG", "MPO", "WEBP", "AVIF", "GIF", "BMP", "TGA", "TIFF", "DDS", "PSD", "PPM", "PCX", "QOI")
_ORIENTATION = 0x0112  # its tag in EXIF data
_STRIP = 1 << 20  # pixels
_KTX2 = b"\xabKTX 20\xbb"


@dataclass(frozen=True, eq=False)
class Image:
    """Rows from the top, each pixel grey, grey and alpha, RGB or RGBA.

    `pixels` is uint8, or float32 for linear light of any brightness, as an HDR file has.
    """

    pixels: Array

    @property
    def hdr(self) -> bool:
        """Whether it holds linear light."""
        return bool(self.pixels.dtype != np.uint8)

    @property
    def levels(self) -> Array:
        """Each pixel's grey as it is stored, from 0 for black to 1 for white."""
        grey = self.pixels[..., : 1 if self.pixels.shape[2] < 3 else 3].mean(2)
        return np.asarray(grey if self.hdr else grey / 255)

    @cached_property
    def transparency(self) -> str:
        """ "opaque", "cutout" if its pixels are nearly all solid or clear, or "blend"."""
        if self.pixels.shape[2] % 2 or self.hdr or self.pixels[..., -1].min() == 255:
            return "opaque"
        alpha = self.pixels[..., -1]
        partial = np.count_nonzero((alpha > 8) & (alpha < 247))
        return "cutout" if partial < 0.15 * np.count_nonzero(alpha >= 247) and alpha.min() <= 8 else "blend"

    def masked(self, mask: Image) -> Image:
        """This image with the alpha of `mask`, or with its grey as alpha if it is opaque. Sizes may differ."""
        if self.hdr or mask.hdr:
            return self
        height, width, channels = self.pixels.shape
        alpha = mask.pixels[..., 0 if mask.transparency == "opaque" else -1]
        rows, columns = np.arange(height) * len(alpha) // height, np.arange(width) * alpha.shape[1] // width
        return Image(frozen(np.dstack([self.pixels[..., : 1 if channels < 3 else 3], alpha[rows][:, columns]])))


def image_asset(source: Any) -> Asset[Image]:
    """The shared image for a path, an array or a Pillow image."""
    if isinstance(source, Asset):
        return source
    if isinstance(source, str | os.PathLike):
        return Asset.open(source, read_image)
    image = from_pillow(source) if hasattr(source, "getbands") else from_array(source)
    return Asset.holding(fingerprint(image.pixels), image)


def from_array(array: Any) -> Image:
    """An image from whole numbers from 0 to 255, or floats from 0 to 1. Floats past 1 make it all linear light."""
    pixels = np.asarray(array)
    pixels = pixels[..., None] if pixels.ndim == 2 else pixels
    if pixels.dtype.kind not in "buif" or pixels.ndim != 3 or not pixels.size or pixels.shape[2] > 4:
        given = f"an array of shape {np.shape(array)}" if pixels.ndim else repr(array)
        raise ValueError(f"expected a path, or an array of height x width x 1 to 4 numbers, not {given}")
    IMAGE_PIXELS.check(pixels.shape[0] * pixels.shape[1])
    if pixels.dtype == np.uint8:
        return Image(frozen(pixels))
    if not np.isfinite(pixels).all() or pixels.min() < 0:
        raise ValueError("an image's numbers must be finite and not negative")
    if pixels.dtype.kind == "f" and pixels.max() > 1 + 1e-6:
        return Image(frozen(pixels, np.float32))
    white = 1 if pixels.dtype.kind in "bf" else 65535 if pixels.dtype == np.uint16 else 255
    if pixels.max() > white + 1e-6:
        raise ValueError(f"an image's whole numbers run from 0 to 255, but one is {pixels.max()}")
    return Image(frozen(np.rint(pixels * (255 / white)), np.uint8))


def from_pillow(picture: Any, upright: bool = True) -> Image:
    """An image from one of Pillow's, in any mode, turned `upright` as its EXIF data says."""
    from PIL import ImageOps

    IMAGE_PIXELS.check(picture.width * picture.height)
    picture.load()  # which turns a TIFF upright by itself
    if upright and picture.getexif().get(_ORIENTATION, 1) != 1:  # or it would be copied for nothing
        picture = ImageOps.exif_transpose(picture)
    if picture.mode == "F":
        return from_array(np.asarray(picture))
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow's own conversion would clip at 255
        return _by_strips(picture, lambda strip: _deep_grey(strip, picture.info.get("transparency")))
    if picture.mode == "CMYK" and picture.info.get("icc_profile"):  # inks mean little without their profile
        from PIL import ImageCms

        inks = io.BytesIO(picture.info["icc_profile"])
        with suppress(ImageCms.PyCMSError):  # a profile left over from before it was converted to inks
            picture = ImageCms.profileToProfile(picture, inks, ImageCms.createProfile("sRGB"), outputMode="RGB")
    mode = "L" if picture.mode in ("1", "L", "LA") else "RGB"
    mode += "A" * picture.has_transparency_data
    return _by_strips(picture, lambda strip: np.asarray(strip.convert(mode)))


def _deep_grey(strip: Any, clear: int | None) -> Array:
    grey = np.asarray(strip).clip(0, 65535).astype(np.uint16)
    return grey if clear is None else np.dstack([grey, (grey != clear) * np.uint16(65535)])


def _by_strips(picture: Any, convert: Callable[[Any], Array]) -> Image:
    """An image from a picture converted a few rows at a time, since each whole copy may take half a gigabyte."""
    width, height = picture.size
    rows = max(_STRIP // max(width, 1), 1)
    first = from_array(convert(picture.crop((0, 0, width, min(rows, height)))))
    if height <= rows:
        return first
    pixels = np.empty((height, *first.pixels.shape[1:]), np.uint8)
    pixels[:rows] = first.pixels
    for top in range(rows, height, rows):
        pixels[top : top + rows] = from_array(convert(picture.crop((0, top, width, min(top + rows, height))))).pixels
    pixels.flags.writeable = False
    return Image(pixels)


def read_image(path: Path) -> Image:
    """Decode an image file."""
    return decode_image(file_bytes(path), str(path))


def file_bytes(path: Path) -> bytes:
    """What an ordinary file holds."""
    if not path.is_file() and path.exists():
        raise AssetError(f"{path}: not a file")
    return path.read_bytes()


def decode_levels(data: bytes, name: str) -> Array:
    """The `levels_of` an image file's bytes. `name` is for errors."""
    if data.startswith((_KTX2, b"#?")):
        return decode_image(data, name).levels
    with _decoding(name):
        return levels_of(_opened(data))


def levels_of(picture: Any) -> Array:
    """The `Image.levels` of one of Pillow's, with all the precision of 16-bit grey. Floats are kept as they are."""
    from PIL import ImageOps

    if picture.mode != "F" and not picture.mode.startswith("I"):
        return from_pillow(picture).levels
    numbers = np.asarray(ImageOps.exif_transpose(picture))
    return numbers if picture.mode == "F" else numbers / 65535


def decode_image(data: bytes, name: str, upright: bool = True) -> Image:
    """Decode the bytes of an image file, whatever its suffix. `name` is for errors."""
    with _decoding(name):
        if data.startswith(_KTX2):
            return _read_ktx2(data)
        return Image(read_radiance(data)) if data.startswith(b"#?") else from_pillow(_opened(data), upright)


def count_pixels(data: bytes, name: str) -> int:
    """How many pixels an image file's header declares. Nothing is decoded."""
    with _decoding(name):
        pixels = math.prod(_size(data))
        IMAGE_PIXELS.check(pixels)
    return pixels


def _size(data: bytes) -> tuple[int, ...]:
    if data.startswith(_KTX2):
        return struct.unpack_from("<II", data, 20)
    return radiance_size(data) if data.startswith(b"#?") else tuple(_opened(data).size)


def _read_ktx2(data: bytes) -> Image:
    """The largest level of a Basis Universal texture."""
    import opengl_basisu

    IMAGE_PIXELS.check(math.prod(_size(data)))
    texture = opengl_basisu.open(data)
    return from_array(texture.transcode(opengl_basisu.Target.RGBA8).data[..., : 3 + texture.has_alpha])


def _opened(data: bytes) -> Any:
    import PIL.Image

    try:
        picture = PIL.Image.open(io.BytesIO(data))
    except PIL.Image.DecompressionBombError:
        raise LimitError(f"it is past the limit of {IMAGE_PIXELS.most:,} {IMAGE_PIXELS.what}") from None
    except PIL.UnidentifiedImageError:
        picture = None
    if picture is None or picture.format not in _FORMATS:
        raise ValueError("its format is unknown")
    return picture


@contextmanager
def _decoding(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd metadata, and of sizes within our own limit
            yield
    except LimitError as error:
        raise LimitError(f"{name}: {error}") from None
    except Exception as error:  # Pillow's decoders raise errors of many kinds
        advice = "save it again as PNG, JPEG or Radiance .hdr"
        raise AssetError(f"{name}: not an image that can be read ({error}); {advice}") from None


def as_rgba(pixels: Array, solid: float) -> Array:
    """Pixels with four channels. Where they have no alpha, it is `solid`."""
    channels = pixels.shape[2]
    if channels == 4:
        return pixels
    rgba = np.empty((*pixels.shape[:2], 4), pixels.dtype)
    rgba[..., :3] = pixels if channels == 3 else pixels[..., :1]
    rgba[..., 3] = pixels[..., 1] if channels == 2 else solid
    return rgba
