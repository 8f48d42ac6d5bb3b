"""Images as materials and skies use them."""

from __future__ import annotations

import math
import os
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from tain.assets.cache import Asset, Shared, fingerprint, frozen
from tain.assets.images import Image, image_asset
from tain.core.arguments import checked, to_numbers
from tain.core.errors import AssetError
from tain.core.fields import to_integer, to_number
from tain.core.folders import PathLike, locate
from tain.core.limits import CUBEMAP_RESOLUTION
from tain.core.maths import Array

WRAPS = ("repeat", "clamp", "mirror")


class Texture(Shared):
    """An image, and how it lies on a mesh. A bare path or array will do wherever the defaults suit.

    `repeat` tiles it, `rotation` turns it counter-clockwise in degrees, and `offset` shifts it, in that order. `wrap`
    is "repeat", "clamp" or "mirror", or one of them for each axis; by default it repeats only if the mesh's coordinates
    leave the image. `smooth=False` shows square pixels. `uv_set=1` uses the mesh's second coordinates, and so on.
    """

    advice = "write Material(texture=...)"
    image: Asset[Image]
    repeat: tuple[float, float]
    offset: tuple[float, float]
    rotation: float
    wrap: tuple[str, str] | None
    smooth: bool
    uv_set: int

    def __new__(
        cls,
        image: TextureLike | Asset[Image],
        *,
        repeat: float | tuple[float, float] = 1,
        offset: tuple[float, float] = (0, 0),
        rotation: float = 0,
        wrap: str | tuple[str, str] | None = None,
        smooth: bool = True,
        uv_set: int = 0,
    ) -> Texture:
        wraps = tuple(wrap) if isinstance(wrap, list | tuple) else None if wrap is None else (wrap, wrap)
        if wraps is not None and (len(wraps) != 2 or any(each not in WRAPS for each in wraps)):
            raise ValueError(f"a texture's wrap is one of {WRAPS}, or two of them, not {wrap!r}")
        settings = {
            "image": image.image if isinstance(image, Texture) else image_asset(image),
            "repeat": checked("Texture.repeat", _pair, repeat),
            "offset": checked("Texture.offset", _pair, offset),
            "rotation": checked("Texture.rotation", to_number, rotation),
            "wrap": wraps,
            "smooth": bool(smooth),
            "uv_set": checked("Texture.uv_set", to_integer, uv_set, 0),
        }
        return cls._intern(tuple(settings.values()), **settings)

    @property
    def uv_matrix(self) -> tuple[float, ...]:
        """The two rows of three that take a mesh's (u, v, 1) to the image's."""
        cos, sin = math.cos(math.radians(self.rotation)), math.sin(math.radians(self.rotation))
        (across, down), (left, top) = self.repeat, self.offset
        return cos * across, sin * down, left, -sin * across, cos * down, top

    def __repr__(self) -> str:
        return (
            f"Texture({str(self.image.path)!r})" if self.image.path else f"Texture(<{self.image.value.pixels.shape}>)"
        )


TextureLike: TypeAlias = PathLike | Array | Texture


def to_texture(value: Any) -> Texture:
    """A path, array or `Texture` as a `Texture`."""
    return value if isinstance(value, Texture) else Texture(value)


def _pair(value: Any) -> tuple[float, float]:
    return to_numbers(value if hasattr(value, "__iter__") else (value, value), "across", "down")


class Cubemap(Shared):
    """What is seen in every direction from one point. It is made from any of these:

    - one equirectangular panorama, whose middle lies along -Z;
    - six square images, as seen looking right (+X), left, up, down, ahead (-Z) and back;
    - the result of `Renderer.capture`, or the `.npy` file that it was saved to, which know distances too.
    """

    advice = "write Environment(sky=...) or Reflective(cubemap=...)"
    images: tuple[Asset[Image], ...]
    capture: Asset[Array] | None  # 6 x side x side x (linear RGB, distance), in GL's own layout

    def __new__(cls, source: CubemapLike) -> Cubemap:
        if isinstance(source, Cubemap):
            return source
        images: tuple[Asset[Image], ...] = ()
        capture = None
        if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".npy":
            capture = Asset.open(source, _read_capture)
        elif isinstance(source, np.ndarray) and source.ndim == 4 and source.dtype == np.float16:
            capture = Asset.holding(fingerprint(source), _checked_capture(source, "a captured cubemap"))
        elif isinstance(source, list | tuple) or (isinstance(source, np.ndarray) and source.ndim == 4):
            images = tuple(to_texture(image).image for image in source)
            if len(images) != 6:
                raise ValueError(f"expected one panorama or six images, not {len(images)}")
        else:
            images = (to_texture(source).image,)
        return cls._intern((images, capture), images=images, capture=capture)

    @property
    def hdr(self) -> bool:
        """Whether its images hold linear light of any brightness."""
        return any(image.value.hdr for image in self.images)

    @property
    def revision(self) -> int:
        """Goes up when one of its files is read again."""
        return self.capture.revision if self.capture else sum(image.revision for image in self.images)

    def save(self, path: PathLike) -> None:
        """Write a captured cubemap to a `.npy` file, with its full range of light and its distances."""
        if self.capture is None or Path(path).suffix.lower() != ".npy":
            raise ValueError("only a cubemap from Renderer.capture can be saved, and only to a .npy file")
        with locate(path).open("wb") as file:
            np.save(file, self.capture.value)

    def __repr__(self) -> str:
        return f"Cubemap({self.capture or list(self.images)})"


CubemapLike: TypeAlias = TextureLike | Cubemap | list[Any] | tuple[Any, ...]


def _read_capture(path: Path) -> Array:
    try:
        faces = np.load(path, mmap_mode="r")  # mapped, so that its size is checked before it is read
    except (ValueError, EOFError) as error:
        raise AssetError(f"{path}: not a saved cubemap ({error})") from None
    return _checked_capture(faces, str(path))


def _checked_capture(faces: Array, what: str) -> Array:
    side = faces.shape[1] if getattr(faces, "ndim", 0) == 4 else 0
    if not side or faces.shape != (6, side, side, 4) or faces.dtype != np.float16:
        raise AssetError(f"{what}: expected six square faces of four half floats, as Cubemap.save writes")
    CUBEMAP_RESOLUTION.check(side, what)
    return frozen(faces)
