"""The pictures of particles: squares of one size, in sRGB bytes whose light is already multiplied by their alpha."""

from __future__ import annotations

from functools import cache

import numpy as np

from tain.assets.patterns import noise
from tain.assets.texture import Texture
from tain.core.arrays import smoothstep
from tain.core.maths import Array, to_linear, to_srgb

SHAPES = ("dot", "glow", "puff", "flame", "square")
SIDE = 256
_LINEAR = to_linear(np.arange(256, dtype=np.float32) / 255)


@cache
def shape_sprite(shape: str) -> Array:
    """One of the `SHAPES`, in white."""
    across = (np.arange(SIDE) + 0.5) / SIDE * 2 - 1
    x, y = np.meshgrid(across, -across)
    distance, light = np.hypot(x, y), np.ones_like(x)
    if shape == "dot":
        alpha = smoothstep(1, 0.8, distance)
    elif shape == "glow":
        alpha = np.exp(-5 * distance**2) * smoothstep(1, 0.7, distance)
    elif shape == "puff":
        gaps = _clouds(scale=3, seed=3)
        ragged = smoothstep(1.15, 0.55, distance + 0.75 * gaps * np.sqrt(distance))
        alpha = ragged * smoothstep(1, 0.8, distance) * (1 - 0.5 * gaps)
        light -= 0.6 * smoothstep(0.2, 0.9, gaps)
    elif shape == "flame":
        height = np.maximum((y + 0.7) / 1.7, 0)
        bent = x + (_clouds(scale=3, seed=5) - 0.5) * 0.8 * height + 0.16 * np.sin(7 * height) * height
        width = 2.1 * np.sqrt(height) * (1 - height) + 1e-6
        tongue = smoothstep(1, 0.2, np.abs(bent) / width) * smoothstep(0, 0.3, height)
        alpha = tongue * (1 - 0.5 * _clouds(scale=4, seed=2))
    else:
        alpha = np.ones_like(x)
    return _packed(np.dstack([light * alpha] * 3 + [alpha]))


def texture_sprite(texture: Texture) -> Array:
    """An image, as large as fits, in the middle."""
    import PIL.Image

    image, filters = texture.image.value, PIL.Image.Resampling
    height, width, channels = image.pixels.shape
    size = [max(round(side * SIDE / max(height, width)), 1) for side in (width, height)]
    resampling = filters.BILINEAR if texture.smooth else filters.NEAREST
    alpha: Array = np.ones((height, width), np.float32)
    if channels % 2 == 0:
        alpha = image.pixels[..., -1].astype(np.float32) / (1 if image.hdr else 255)
    sprite = np.zeros((SIDE, SIDE, 4), np.float32)
    left, top = ((SIDE - side) // 2 for side in size)
    for channel in range(4):
        plane = alpha
        if channel < 3:
            values = image.pixels[..., channel if channels > 2 else 0]
            plane = alpha * (values if image.hdr else _LINEAR[values])
        resized = PIL.Image.fromarray(plane.astype(np.float32)).resize((size[0], size[1]), resampling)
        sprite[top : top + size[1], left : left + size[0], channel] = np.asarray(resized)
    return _packed(sprite)


def _clouds(scale: float, seed: int) -> Array:
    field = noise(SIDE, scale, detail=0.3, seed=seed)
    return np.asarray((field - field.min()) / np.ptp(field))


def _packed(sprite: Array) -> Array:
    sprite = sprite.clip(0, 1)
    sprite[..., :3] = to_srgb(sprite[..., :3])
    return np.asarray(np.rint(sprite * 255), np.uint8)
