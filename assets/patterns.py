"""Textures and skies made by code, so that a level needs no files. Each is made once and then shared.

```python
from tain import Material, patterns

floor = Material(texture=patterns.checker("white", "black"))
```
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

import numpy as np

from tain.assets.cache import frozen
from tain.core.arguments import checked
from tain.core.arrays import smoothstep
from tain.core.errors import suggestion
from tain.core.fields import Direction, Flag, Integer, Number
from tain.core.limits import IMAGE_PIXELS, PATTERN_PARTS
from tain.core.maths import Array, to_srgb, unit
from tain.core.vector import ColorLike, VecLike, to_color

__all__ = ["checker", "marble", "noise", "planks", "sky", "tiles"]

F = TypeVar("F", bound=Callable[..., Array])

# What each argument takes, by its name. All the others are colours.
_ARGUMENTS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("size", "width"), Integer(low=4).convert),
    **dict.fromkeys(("squares", "across", "boards", "slabs"), Integer(low=1, limit=PATTERN_PARTS).convert),
    **dict.fromkeys(("framed", "gloss"), Flag().convert),
    **dict.fromkeys(("detail", "clouds"), Number(low=0, high=1).convert),
    **dict.fromkeys(("scale", "stretch"), Number(low=0.001, high=1e6).convert),
    "hills": Number(low=0, high=90).convert,
    "seed": Integer(low=0).convert,
    "sun": lambda sun: None if sun is None else Direction().convert(sun),
}


def _checking(make: F) -> F:
    """Check and convert a pattern's arguments."""
    signature = inspect.signature(make)

    @wraps(make)
    def pattern(*ordered: Any, **named: Any) -> Array:
        for name in named.keys() - signature.parameters.keys():
            raise TypeError(f"{make.__name__} has no argument {name!r}.{suggestion(name, signature.parameters)}")
        given = signature.bind(*ordered, **named).arguments
        return make(**{n: checked(f"{make.__name__}'s {n}", _ARGUMENTS.get(n, to_color), given[n]) for n in given})

    return cast("F", pattern)


def _shared(make: F) -> F:
    """Also remember it by those arguments, as a level's `setup` runs again on every edit."""
    return _checking(cast("F", wraps(make)(lru_cache(maxsize=32)(lambda **named: frozen(make(**named))))))


def _light(color: ColorLike) -> Array:
    return np.array(to_color(color).linear, np.float32)


def _mix(under: Array, over: Array, share: Array) -> Array:
    return np.asarray(under + (over - under) * share[..., None])


def _bytes(light: Array, alpha: Array | None = None) -> Array:
    channels = to_srgb(light) if alpha is None else np.dstack([to_srgb(light), alpha])
    return np.asarray(np.rint(channels * 255), np.uint8)


def _grid(size: int) -> tuple[Array, Array]:
    IMAGE_PIXELS.check(size * size)
    steps = (np.arange(size, dtype=np.float32) + 0.5) / size
    return steps[None, :], steps[:, None]


@_checking
def noise(size: int = 256, scale: float = 4, detail: float = 0.5, seed: int = 0, stretch: float = 1) -> Array:
    """A square of cloudy numbers that repeats without a seam. Their mean is 0 and their standard deviation 1.

    About 68% lie between -1 and 1, and 95% between -2 and 2. None is clipped: the furthest is usually 3 to 5 from 0.
    About `scale` blobs fit across it, each `stretch` times as wide as it is tall. `detail` runs from 0 to 1.
    """
    IMAGE_PIXELS.check(size * size)
    waves = np.hypot(np.fft.fftfreq(size, 1 / size)[:, None], np.fft.rfftfreq(size, 1 / size) * stretch)
    strengths = (1 + (waves / scale) ** 2) ** (detail - 1.6)
    strengths[0, 0] = 0
    spectrum = np.random.default_rng(seed).standard_normal((*waves.shape, 2), np.float32).view(np.complex64)[..., 0]
    field = np.fft.irfft2(spectrum * strengths.astype(np.float32), (size, size))
    return np.asarray(field / field.std())


@_shared
def checker(light: ColorLike = "#e8e8e8", dark: ColorLike = "#404040", squares: int = 8, size: int = 512) -> Array:
    """A chessboard."""
    x, y = _grid(size)
    return _bytes(_mix(_light(light), _light(dark), (np.floor(x * squares) + np.floor(y * squares)) % 2))


@_shared
def tiles(
    color: ColorLike = "#c8b8a0", grout: ColorLike = "#403830", across: int = 4, size: int = 512, seed: int = 0
) -> Array:
    """Square tiles, each a little different, with joints between them."""
    x, y = _grid(size)
    shades = np.random.default_rng(seed).uniform(0.8, 1.1, (across, across))
    shade = shades[(y * across).astype(int), (x * across).astype(int)] + 0.035 * noise(size, 3 * across, 0.7, seed)
    from_joint = 0.5 - np.maximum(np.abs(x * across % 1 - 0.5), np.abs(y * across % 1 - 0.5))
    return _bytes(_mix(_light(grout), _light(color) * shade[..., None], smoothstep(0.006, 0.018, from_joint)))


@_shared
def planks(
    color: ColorLike = "#b07840", boards: int = 5, framed: bool = False, size: int = 512, seed: int = 0
) -> Array:
    """Wooden boards that run from left to right; with `framed`, the side of a crate."""
    x, y = _grid(size)
    board = (y * boards).astype(int)
    grain = noise(size, 10, 0.6, seed, stretch=14)
    shade = np.random.default_rng(seed).uniform(0.75, 1.1, boards)[board] * (1 + 0.1 * grain + 0.07 * np.sin(7 * grain))
    shade = shade * (0.25 + 0.75 * smoothstep(0.005, 0.04, 0.5 - np.abs(y * boards % 1 - 0.5)))
    if framed:
        from_edge, from_brace = 0.5 - np.maximum(np.abs(x - 0.5), np.abs(y - 0.5)), np.abs(x - y) * 0.5**0.5
        for inside, its_grain in ((0.06 - from_brace, np.roll(grain, 99, 0)), (0.11 - from_edge, grain.T)):
            shade = np.where(inside > 0, 1.15 + 0.09 * its_grain, shade * (0.3 + 0.7 * smoothstep(0, 0.025, -inside)))
    return _bytes(_light(color) * shade[..., None])


@_shared
def marble(
    stone: ColorLike = "#e8e4dc",
    vein: ColorLike = "#706860",
    *,
    slabs: int = 1,
    gloss: bool = False,
    size: int = 1024,
    seed: int = 0,
) -> Array:
    """Veined stone, cut into `slabs` each way. With `gloss` it has an alpha channel in which the veins are dull."""
    x, y = _grid(size)
    wander, cracks, patches = (
        noise(size, *shape, seed + i) for i, shape in enumerate(((2, 0.55), (2, 0.62), (3, 0.7)))
    )

    def lines(phase: Array, width: Array | float) -> Array:
        return np.asarray(np.exp(-np.abs(np.sin(phase)) / width))

    main, across = np.pi * (5 * x + 3 * y) + 1.1 * wander, np.pi * (3 * x - 6 * y) + 1.5 * cracks
    bold, faint = smoothstep(-1.2, 1.5, patches), smoothstep(-1, 1.5, patches.T)
    veins = bold * (0.85 * lines(main, 0.012 + 0.035 * bold) + 0.07 * lines(main, 0.4))
    veins = (veins + 0.3 * faint * lines(across, 0.03) + 0.1 * lines(3 * main + across, 0.08)).clip(0, 1)
    light = _mix(_light(stone) * (1 + 0.07 * patches + 0.05 * cracks)[..., None], _light(vein), veins)
    shine = (1 - 2.5 * veins).clip(0.1, 1)
    if slabs > 1:
        # Each slab is cut from another part of the block.
        row, column = (y * slabs).astype(int), (x * slabs).astype(int)
        shifts = np.random.default_rng(seed).integers(0, size, (2, slabs, slabs))[:, row, column]
        at = ((np.arange(size)[:, None] + shifts[0]) % size, (np.arange(size) + shifts[1]) % size)
        from_joint = 0.5 - np.maximum(np.abs(x * slabs % 1 - 0.5), np.abs(y * slabs % 1 - 0.5))
        whole = smoothstep(0.2, 1.6, from_joint * size / slabs)
        light, shine = light[at] * (0.35 + 0.65 * whole)[..., None], shine[at] * (0.2 + 0.8 * whole)
    return _bytes(light, shine if gloss else None)


@_shared
def sky(
    zenith: ColorLike = "#2858a8",
    horizon: ColorLike = "#c8dcf0",
    ground: ColorLike = "#485868",
    *,
    sun: VecLike | None = None,
    glow: ColorLike = "#fff0d0",
    clouds: float = 0.4,
    hills: float = 0.0,
    width: int = 2048,
    seed: int = 0,
) -> Array:
    """A panorama for `Environment(sky=...)`: a sky over still water of the `ground` colour.

    `sun` is the way that its light travels, as a `DirectionalLight` has it. `clouds` is their share of the sky, and
    `hills` how many degrees the land rises over the horizon.
    """
    IMAGE_PIXELS.check(width * width // 2)
    rows, generator = width // 4, np.random.default_rng(seed)
    around = ((np.arange(width, dtype=np.float32) + 0.5) / width - 0.5) * 2 * np.pi
    rise = (1 - (np.arange(rows, dtype=np.float32)[:, None] + 0.5) / rows) * np.pi / 2
    x, y, z = np.cos(rise) * np.sin(around), np.sin(rise), -np.cos(rise) * np.cos(around)
    haze, warm = _light(horizon), _light(glow)
    above = _mix(_light(zenith), haze, np.exp(-9 * y))
    halo, sunward = np.zeros_like(x), np.float32(0.4)
    if sun is not None:
        toward = -unit(np.array(sun, np.float32))
        apart = 1 - (x * toward[0] + y * toward[1] + z * toward[2])
        halo = 1.8 * np.exp(-2.2 * apart - 6 * y) + 0.3 * np.exp(-70 * apart) + 3 * np.exp(-3000 * apart)
        sunward = 0.1 + 1.4 * np.exp(-1.4 * apart)[..., None]
    if clouds:
        # Clouds lie on a flat ceiling, so they crowd together toward the horizon.
        spread = 110 / (y + 0.1)
        thickness = _sample(noise(1024, 9, 0.5, seed), x * spread, z * spread) + 4 * (clouds - 0.55)
        bright, shaded = 0.6 * haze + warm * sunward, 0.3 * haze + 0.4 * _light(zenith)
        lit = _mix(bright, shaded, 0.7 * smoothstep(0.3, 3.0, thickness))
        above = _mix(above, lit, 0.85 * smoothstep(-0.2, 1.0, thickness) * smoothstep(0.01, 0.1, y))
    above = above + warm * halo[..., None]
    if hills:
        _paint_hills(above, y, np.radians(hills), _light(ground), seed + 1)
    below = _mix(_light(ground), above, 0.025 + 0.6 * np.exp(-11 * y))[::-1]
    dither = generator.random((2 * rows, width, 1), np.float32)
    return np.asarray((to_srgb(np.concatenate([above, below])) * 255 + dither).clip(0, 255), np.uint8)


def _paint_hills(picture: Array, heights: Array, angle: float, ground: Array, seed: int) -> None:
    """Three ridges on the upper half of a panorama, each nearer, lower and darker than the last."""
    width, low = picture.shape[1], heights[:, 0] < 2.5 * angle
    for ridge, outline in enumerate(noise(512, 9, 0.45, seed)[::171]):
        shape = np.interp(np.arange(width) * 512 / width, np.arange(512), outline, period=512)
        over_top = heights[low] - angle * (0.9 - 0.35 * ridge + (0.3 - 0.05 * ridge) * shape)
        slope = _mix(ground, picture[-1].mean(0), 0.5**ridge * (0.45 - 0.2 * smoothstep(-0.05, 0, over_top)))
        picture[low] = _mix(picture[low], slope, smoothstep(5 / width, -5 / width, over_top))


def _sample(field: Array, x: Array, y: Array) -> Array:
    """A repeating square of numbers, read between its entries."""
    left, top, size = np.floor(x), np.floor(y), len(field)
    column, row, across, down = left.astype(int) % size, top.astype(int) % size, x - left, y - top
    upper, lower = (
        field[at, column] * (1 - across) + field[at, (column + 1) % size] * across for at in (row, (row + 1) % size)
    )
    return np.asarray(upper + (lower - upper) * down)
