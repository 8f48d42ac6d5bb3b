"""Makes the maps that `Material` takes from those of other ways to describe a surface."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from tain.assets.cache import frozen
from tain.assets.images import Image, as_rgba
from tain.assets.models.source import Source
from tain.assets.texture import Texture
from tain.core.maths import Array, to_linear, to_srgb

_PLAIN_SHINE = 0.04  # the share of light that all but metals reflect head on
_MOST_PLAIN_SHINE = 0.0405  # the same, as rounding to 8 bits or to floats may leave it
_BRIGHTNESS = np.array([0.299, 0.587, 0.114], np.float32)
_ROWS_AT_ONCE = 64
_PLACEMENT = ("repeat", "offset", "rotation", "wrap", "smooth", "uv_set")


class Finish(NamedTuple):
    """A surface as colour, metal and roughness. `color` is linear, with alpha."""

    color: Array
    texture: Texture | None
    metallic: float
    roughness: float
    metal_rough_map: Texture | None


def from_specular(
    source: Source, diffuse: Array, shine: Array, diffuse_map: Texture | None, shine_map: Texture | None
) -> Finish:
    """The finish that looks like a diffuse colour with its alpha, and a specular colour with its glossiness."""
    factors = (*diffuse.tolist(), *shine.tolist())
    if shine_map is None and (diffuse_map is None or _brightness(shine[:3]) <= _MOST_PLAIN_SHINE):
        color, metallic = _solve(diffuse, shine)
        return Finish(color, diffuse_map, float(metallic[0]), 1 - shine[3], None)

    def colors(diffuses: Array, shines: Array) -> Array:
        color = _solve(_linear(diffuses) * diffuse, _linear(shines) * shine)[0]
        return np.concatenate([to_srgb(color[..., :3]), color[..., 3:] / max(diffuse[3], 1e-6)], -1)

    def metal_rough(shines: Array, diffuses: Array) -> Array:
        metallic = _solve(_linear(diffuses) * diffuse, _linear(shines) * shine)[1]
        return np.concatenate([np.ones_like(metallic), 1 - shines[..., 3:] * shine[3], metallic], -1)

    texture = _painted(source, ("color", factors), colors, diffuse_map, shine_map)
    metal_rough_map = _painted(source, ("metal", factors), metal_rough, shine_map, diffuse_map)
    return Finish(np.array([1, 1, 1, diffuse[3]]), texture, 1, 1, metal_rough_map)


def clear_map(source: Source, clearness: float, transmission: Texture | None, finish: Finish) -> Texture | None:
    """An opacity map for a surface that is so clear, times a map's red, where it is no metal; None if it is even."""
    metals = finish.metal_rough_map if finish.metallic else None
    metallic = finish.metallic if metals else 0

    def opacity(clear: Array, metal_rough: Array) -> Array:
        return 1 - clearness * clear[..., :1] * (1 - metallic * metal_rough[..., 2:3])

    return _painted(source, ("clear", clearness, metallic), opacity, transmission, metals)


def hard_edged(source: Source, texture: Texture | None, cutoff: float) -> Texture | None:
    """A texture that is clear where its alpha is below `cutoff`, and solid elsewhere."""
    return _painted(source, ("edged", cutoff), lambda rgba: np.dstack([rgba[..., :3], rgba[..., 3] >= cutoff]), texture)


def _solve(diffuse: Array, shine: Array) -> tuple[Array, Array]:
    """The colour, with alpha, and the share of metal that scatter and reflect as much as these do."""
    reflected, unreflected = _brightness(shine[..., :3]), 1 - shine[..., :3].max(-1, keepdims=True)
    scattered = diffuse[..., :3] * unreflected / (1 - _PLAIN_SHINE)
    # scattered = colour · (1 - metal) and reflected = plain · (1 - metal) + colour · metal, which is a quadratic.
    linear = _brightness(scattered) + reflected - 2 * _PLAIN_SHINE
    root = np.sqrt(np.maximum(linear**2 - 4 * _PLAIN_SHINE * (_PLAIN_SHINE - reflected), 0))
    metal = ((root - linear) / (2 * _PLAIN_SHINE)).clip(0, 1) * (reflected > _MOST_PLAIN_SHINE)
    color = scattered + (shine[..., :3] - _PLAIN_SHINE * (1 - metal)) * (metal > 0)
    return np.concatenate([color.clip(0, 1), diffuse[..., 3:]], -1), metal


def _brightness(colors: Array) -> Array:
    return np.asarray(np.sqrt(colors**2 @ _BRIGHTNESS))[..., None]


def _linear(rgba: Array) -> Array:
    return np.concatenate([_linear_steps()[np.rint(rgba[..., :3] * 255).astype(np.uint8)], rgba[..., 3:]], -1)


@cache
def _linear_steps() -> Array:
    return to_linear(np.arange(256) / 255).astype(np.float32)


def _painted(source: Source, key: Hashable, paint: Callable[..., Array], *maps: Texture | None) -> Texture | None:
    """A texture of `paint` applied to the maps' RGBA, from 0 to 1. It lies as the first that is there does.

    A missing map counts as white. One that lies otherwise has no pixels that match, so it counts as its mean.
    """
    lead = next(filter(None, maps), None)
    if lead is None:
        return None
    placement = {name: getattr(lead, name) for name in _PLACEMENT}
    alike = [each is not None and (each.uv_set, each.uv_matrix) == (lead.uv_set, lead.uv_matrix) for each in maps]
    images = [_pixels(each, whole) for each, whole in zip(maps, alike, strict=True)]
    height, width = np.max([image.shape[:2] for image in images], 0).tolist()
    key = (key, *[each and each.image.handle for each in maps], *alike)
    image = source.derived(key, height * width, lambda: _paint_rows(paint, images, height, width))
    return Texture(image, **placement)


def _pixels(texture: Texture | None, whole: bool) -> Array:
    if texture is None:
        return np.full((1, 1, 4), 255, np.uint8)
    image = texture.image.value
    pixels = to_srgb(image.pixels.clip(0, 1)) * 255 if image.hdr else image.pixels
    return pixels if whole else pixels.mean((0, 1), keepdims=True)


def _paint_rows(paint: Callable[..., Array], images: Sequence[Array], height: int, width: int) -> Image:
    """A few rows at a time, since a large image in floats takes gigabytes."""
    bands = []
    for top in range(0, height, _ROWS_AT_ONCE):
        rows, columns = np.arange(top, min(top + _ROWS_AT_ONCE, height)), np.arange(width)
        texels = [image[rows * len(image) // height][:, columns * image.shape[1] // width] for image in images]
        shares = [np.divide(as_rgba(each, 255), 255, dtype=np.float32) for each in texels]
        bands.append(np.rint(paint(*shares).clip(0, 1) * 255).astype(np.uint8))
    return Image(frozen(np.concatenate(bands)))
