"""Pictures as arrays, from files or from code."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tain.assets.cache import Asset, fingerprint, frozen
from tain.core.errors import AssetError
from tain.core.limits import IMAGE_PIXELS
from tain.core.maths import Array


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

    @cached_property
    def transparency(self) -> str:
        """ "opaque", "cutout" if its pixels are nearly all solid or clear, or "blend"."""
        if self.pixels.shape[2] % 2 or self.hdr or self.pixels[..., -1].min() == 255:
            return "opaque"
        alpha = self.pixels[..., -1]
        partial = np.count_nonzero((alpha > 8) & (alpha < 247))
        return "cutout" if partial < 0.15 * np.count_nonzero(alpha >= 247) and alpha.min() <= 8 else "blend"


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


def from_pillow(picture: Any) -> Image:
    """An image from one of Pillow's."""
    return from_array(np.asarray(picture.convert("RGBA" if picture.has_transparency_data else "RGB")))


def read_image(path: Path) -> Image:
    """Decode an image file."""
    import PIL.Image

    try:
        with PIL.Image.open(path) as picture:
            IMAGE_PIXELS.check(picture.width * picture.height, str(path))
            return from_pillow(picture)
    except (PIL.UnidentifiedImageError, SyntaxError) as error:
        raise AssetError(f"{path}: not an image that can be read ({error})") from None
