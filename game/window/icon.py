"""A game's icon."""

from __future__ import annotations

from pathlib import Path

from PIL import Image, ImageOps

from tain.core.errors import AssetError

SIDE = 256  # pixels; the most that Windows shows


def read_icon(path: Path) -> Image.Image:
    """A picture's file as a square, with clear margins if it is not one. Raises `AssetError`."""
    try:
        with Image.open(path) as picture:
            upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise AssetError(
            f"{path} cannot be an icon: {getattr(error, 'strerror', None) or 'give a PNG or an ICO'}"
        ) from None
    return ImageOps.pad(upright, (SIDE, SIDE), Image.Resampling.LANCZOS)
