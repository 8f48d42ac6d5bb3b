"""Ground from a grid of heights, given as numbers or as an image."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from tain.assets.cache import Asset, frozen
from tain.assets.geometry import Geometry
from tain.assets.images import count_pixels, decode_levels, file_bytes, levels_of
from tain.assets.texture import Texture
from tain.core.limits import TERRAIN_POINTS
from tain.core.maths import Array, unit

_grids: WeakKeyDictionary[Geometry, Array | None] = WeakKeyDictionary()
_sources: WeakKeyDictionary[Geometry, Asset[_HeightMap]] = (
    WeakKeyDictionary()
)  # a file is watched while its asset lives


@dataclass(frozen=True, eq=False)
class _HeightMap:
    """An image's grey from 0 to 1. An edit of an asset that has `files` runs the level's `setup` again."""

    levels: Array
    files: tuple[Path, ...] = ()


def terrain(source: Any, width: float, depth: float, height: float, colors: Array | None, smooth: bool) -> Geometry:
    """The triangles over an array or an image, whose numbers are multiplied by `height`.

    `colors` are linear RGBA, either shaped as the grid is or in one list.
    """
    path = source.image.path if isinstance(source, Texture) else source
    asset = Asset.open(path, _read_height_map) if isinstance(path, str | os.PathLike) else None
    with np.errstate(over="ignore"):
        heights = _checked(asset.value.levels if asset else _numbers_in(source), height)
    rows, columns = heights.shape
    if colors is not None and colors.shape[:-1] not in ((rows, columns), (rows * columns,)):
        raise ValueError(f"a terrain of {rows} x {columns} heights needs as many colors, not {colors.shape[:-1]}")
    uvs = _uvs(rows, columns)
    vertices = np.column_stack([(uvs[:, 0] - 0.5) * width, heights.ravel(), (uvs[:, 1] - 0.5) * depth])
    normals = None
    if smooth:
        along_z, along_x = np.gradient(heights.astype(float), depth / (rows - 1), width / (columns - 1))
        normals = unit(np.stack([-along_x, np.ones_like(along_x), -along_z], -1))
    geometry = Geometry.of(vertices, _triangles(rows, columns), normals, uvs, colors=colors)
    _grids[geometry] = geometry.vertices.reshape(rows, columns, 3)
    if asset:
        _sources[geometry] = asset
    return geometry


def grid_of(geometry: Geometry) -> Array | None:
    """A terrain's vertices, shaped (rows, columns, 3); None for any other mesh. A saved one is known by its form."""
    if geometry not in _grids:
        _grids[geometry] = _as_grid(geometry)
    return _grids[geometry]


def heights_at(grid: Array, x: Array, z: Array) -> Array:
    """The heights of a terrain's triangles over some points. Beyond its edge, they are those of the edge."""
    (rows, columns, _), (west, _, north), (east, _, south) = grid.shape, grid[0, 0].tolist(), grid[-1, -1].tolist()
    across = ((x - west) / (east - west)).clip(0, 1) * (columns - 1)
    down = ((z - north) / (south - north)).clip(0, 1) * (rows - 1)
    column, row = np.minimum(across.astype(int), columns - 2), np.minimum(down.astype(int), rows - 2)
    across, down, heights = across - column, down - row, grid[..., 1]
    # A cell's two triangles share the diagonal from its +X corner to its +Z corner.
    far = across + down > 1
    own = np.abs(1 - across - down) * heights[row + far, column + far]
    return np.asarray(
        own
        + np.where(far, 1 - down, across) * heights[row, column + 1]
        + np.where(far, 1 - across, down) * heights[row + 1, column]
    )


def _read_height_map(path: Path) -> _HeightMap:
    data = file_bytes(path)
    TERRAIN_POINTS.check(count_pixels(data, str(path)), str(path))
    return _HeightMap(frozen(decode_levels(data, str(path))))


def _numbers_in(source: Any) -> Array:
    if isinstance(source, Texture):
        TERRAIN_POINTS.check(source.image.value.pixels[..., 0].size)
        return source.image.value.levels
    if hasattr(source, "getbands"):
        TERRAIN_POINTS.check(source.width * source.height)
        return levels_of(source)
    try:
        return np.asarray(source)
    except ValueError:
        raise ValueError("a terrain's rows of heights must all be of one length") from None


def _checked(numbers: Array, height: float) -> Array:
    if numbers.dtype.kind not in "buif" or numbers.ndim != 2 or min(numbers.shape) < 2:
        given = f"an array of {numbers.dtype.name} of shape {numbers.shape}" if numbers.ndim else repr(numbers.item())
        raise ValueError(f"a terrain's heights are an image or at least 2 rows of at least 2 numbers, not {given}")
    TERRAIN_POINTS.check(numbers.size)
    heights = (numbers.astype(float) * height).astype(np.float32)
    if not np.isfinite(heights).all():
        row, column = np.argwhere(~np.isfinite(heights))[0]
        raise ValueError(f"a terrain's height in row {row}, column {column} is NaN or infinite")
    return np.asarray(heights)


def _uvs(rows: int, columns: int) -> Array:
    return np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)), -1).reshape(-1, 2)


def _triangles(rows: int, columns: int) -> Array:
    firsts = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    return np.asarray((firsts + np.array([0, columns, 1, 1, columns, columns + 1], np.int32)).reshape(-1, 3))


def _as_grid(geometry: Geometry) -> Array | None:
    columns = int(geometry.triangles[0, 1]) if len(geometry.triangles) else 0
    rows, spare = divmod(len(geometry.vertices), max(columns, 1))
    if geometry.uvs is None or spare or min(rows, columns) < 2:
        return None
    if not np.array_equal(geometry.triangles, _triangles(rows, columns)):
        return None
    uvs, size = _uvs(rows, columns), 2 * geometry.vertices[-1, ::2].astype(float)
    is_laid_out = size.min() > 0 and np.allclose(geometry.vertices[:, ::2], (uvs - 0.5) * size, 1e-6, 0)
    is_terrain = is_laid_out and np.array_equal(geometry.uvs, uvs.astype(np.float32))
    return geometry.vertices.reshape(rows, columns, 3) if is_terrain else None
