"""The built-in shapes. Texture coordinates start at an image's top left."""

import json
from functools import lru_cache
from pathlib import Path

import numpy as np

from tain.assets.geometry import Geometry
from tain.core.maths import Array, unit

_QUAD_UVS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])
_QUAD_TRIANGLES = np.array([(0, 1, 2), (0, 2, 3)])
_QUAD_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
# For each side of a box, the directions of its picture's right and top.
_BOX_SIDES = np.array(
    [
        [(1, 0, 0), (0, 1, 0)],
        [(0, 0, -1), (0, 1, 0)],
        [(-1, 0, 0), (0, 1, 0)],
        [(0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1)],
        [(1, 0, 0), (0, 0, 1)],
    ]
)
_remembered = lru_cache(maxsize=256)


def grid_triangles(rows: int, columns: int) -> Array:
    """Triangles over a grid of vertices, counter-clockwise when rows run down and columns to the right."""
    index = np.arange(rows * columns).reshape(rows, columns)
    top_left, bottom_left, bottom_right, top_right = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return np.stack([top_left, bottom_left, bottom_right, top_left, bottom_right, top_right], -1).reshape(-1, 3)


@_remembered
def _square(top: tuple[int, int, int]) -> Geometry:
    return Geometry.of(_QUAD_CORNERS @ [(1, 0, 0), top], _QUAD_TRIANGLES, uvs=_QUAD_UVS)


@_remembered
def quad(width: float, height: float) -> Geometry:
    """A rectangle that faces +Z."""
    return _square((0, 1, 0)).stretched(width, height, 1)


@_remembered
def plane(width: float, depth: float) -> Geometry:
    """A rectangle that faces +Y."""
    return _square((0, 0, -1)).stretched(width, 1, depth)


@_remembered
def disc(radius: float, segments: int) -> Geometry:
    """A circle that faces +Z."""
    angles = np.arange(segments) * 2 * np.pi / segments
    points = np.vstack([np.stack([np.cos(angles), np.sin(angles), 0 * angles], 1), (0, 0, 0)])
    rim = np.arange(segments)
    triangles = np.stack([np.full(segments, segments), rim, np.roll(rim, -1)], 1)
    return Geometry.of(radius * points, triangles, uvs=0.5 + points[:, :2] * (0.5, -0.5))


@_remembered
def box(width: float, height: float, depth: float) -> Geometry:
    """A box with the whole texture on each side."""
    return _unit_cube().stretched(width, height, depth)


@_remembered
def _unit_cube() -> Geometry:
    outward = np.cross(_BOX_SIDES[:, 0], _BOX_SIDES[:, 1])
    corners = _QUAD_CORNERS @ _BOX_SIDES + outward[:, None] / 2
    triangles = _QUAD_TRIANGLES + 4 * np.arange(6)[:, None, None]
    return Geometry.of(corners, triangles, uvs=np.tile(_QUAD_UVS, (6, 1)))


def lathe(profile: Array, slopes: Array, segments: int) -> Geometry:
    """Turn a profile about +Y. It has rows of (radius, y) from the top down; `slopes` has its normals likewise."""
    around = np.linspace(0, 1, segments + 1)
    angles = 2 * np.pi * (np.arange(segments + 1) % segments / segments - 0.5)  # the seam's two sides are equal

    def turned(rows: Array) -> Array:
        radius, y = rows.T[:, :, None]
        return np.stack([radius * np.sin(angles), y + 0 * angles, radius * np.cos(angles)], -1).reshape(-1, 3)

    travelled = np.concatenate([[0], np.linalg.norm(np.diff(profile, axis=0), axis=1).cumsum()])
    uvs = np.stack(np.meshgrid(around, travelled / travelled[-1]), -1)
    points, triangles = turned(profile), grid_triangles(len(profile), segments + 1)
    sides = points[triangles] - points[np.roll(triangles, 1, 1)]
    has_area = (np.abs(sides).max(2) > 1e-9 * travelled[-1]).all(1)
    return Geometry.of(points, triangles[has_area], unit(turned(slopes)), uvs)


@_remembered
def sphere(radius: float, segments: int) -> Geometry:
    """A ball with `segments` around its equator."""
    return _unit_sphere(segments).stretched(radius, radius, radius)


@_remembered
def _unit_sphere(segments: int) -> Geometry:
    down = np.linspace(0, np.pi, max(segments // 2, 2) + 1)
    outward = np.stack([np.sin(down).round(15), np.cos(down)], 1)
    return lathe(outward, outward, segments)


@_remembered
def cylinder(radius: float, height: float, segments: int) -> Geometry:
    """A closed drum about +Y."""
    profile = np.array([(0, 1), (1, 1), (1, 1), (1, -1), (1, -1), (0, -1)]) * (radius, height / 2)
    return lathe(profile, np.array([(0, 1), (1, 0), (0, -1)]).repeat(2, 0), segments)


@_remembered
def cone(radius: float, height: float, segments: int) -> Geometry:
    """A closed cone that points to +Y."""
    down = np.array([0, 1 / 64, 1 / 16, 1 / 4, 1])  # rings crowd toward the tip, where the normals turn fastest
    side = np.stack([radius * down, height * (0.5 - down)], 1)
    profile = np.vstack([side, side[-1], (0, -height / 2)])
    return lathe(profile, np.array([(height, radius), (0, -1)]).repeat([len(side), 2], 0), segments)


@_remembered
def capsule(radius: float, height: float, segments: int) -> Geometry:
    """A drum with round ends about +Y, `height` overall."""
    down = np.linspace(0, np.pi / 2, max(segments // 4, 2) + 1)
    outward = np.stack([np.sin(down), np.cos(down).round(15)], 1)
    top = radius * outward + (0, height / 2 - radius)
    return lathe(np.vstack([top, top[::-1] * (1, -1)]), np.vstack([outward, outward[::-1] * (1, -1)]), segments)


@_remembered
def torus(radius: float, thickness: float, segments: int) -> Geometry:
    """A ring about +Y: a tube `thickness` across, whose middle is `radius` from the centre."""
    sides = 4 * max(segments // 8, 1)
    around = 2 * np.pi * (np.arange(sides + 1) % sides / sides - 0.25)  # the seam lies on the inside
    outward = np.stack([np.sin(around), np.cos(around)], 1)
    return lathe(thickness / 2 * outward + (radius, 0), outward, segments)


def line(points: Array, width: float) -> Geometry:
    """A closed tube for each stretch of a polyline. They meet in points, so that a turn can be as sharp as it likes."""
    lengths = np.linalg.norm(np.diff(points, axis=0), axis=1)
    kept = np.flatnonzero(lengths > 1e-6 * width)
    ends = np.stack([points[kept], points[kept + 1]], 1)
    ahead = (ends[:, 1] - ends[:, 0]) / lengths[kept, None]
    across = unit(np.cross(ahead, np.eye(3)[np.abs(ahead).argmin(1)]))
    normals = _TUBE_NORMALS @ np.stack([across, np.cross(ahead, across), ahead], 1)
    reach = np.full((*normals.shape[:2], 1), width / 2)
    reach[:1, 0] = reach[-1:, -1] = 0  # the line's own two ends are flat
    vertices = ends.repeat(_TUBE_SIDES + 1, 1) + reach * normals
    return Geometry.of(vertices, _TUBE_TRIANGLES + len(_TUBE_NORMALS) * np.arange(len(kept))[:, None, None], normals)


def _tube(sides: int) -> tuple[Array, Array]:
    """The normals and triangles of a tube along +Z: a tip, a ring, another ring and another tip."""
    angles = np.arange(sides) * 2 * np.pi / sides
    ring = np.stack([np.cos(angles), np.sin(angles), 0 * angles], 1)
    here = 1 + np.arange(sides)
    after, first, last = np.roll(here, -1), np.zeros_like(here), np.full(sides, 2 * sides + 1)
    far, far_after = here + sides, after + sides
    corners = [first, after, here, here, after, far_after, here, far_after, far, last, far, far_after]
    return np.vstack([(0, 0, -1), ring, ring, (0, 0, 1)]), np.stack(corners, 1).reshape(-1, 3)


_TUBE_SIDES = 6
_TUBE_NORMALS, _TUBE_TRIANGLES = _tube(_TUBE_SIDES)


@_remembered
def teapot(height: float, segments: int) -> Geometry:
    """Newell's teapot, with `segments` around its body."""
    data = json.loads(Path(__file__).with_name("teapot.json").read_bytes())
    points = np.array(data["vertices"])[:, [0, 2, 1]] * (1, 1, -1)  # the data has +Z up
    patches = (points * height / points[:, 1].max())[np.array(data["patches"])].reshape(-1, 4, 4, 3)
    steps = max(segments // 4, 2)
    along = np.linspace(0, 1, steps + 1)

    def weights(t: Array) -> Array:
        return np.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3], 1)

    def surface(u: Array, v: Array) -> Array:
        return np.asarray(np.einsum("ui,pijx->pujx", weights(u), patches).transpose(0, 1, 3, 2) @ weights(v).T)

    # Some patches pinch to a point, where only a slope taken just inside the patch has a direction.
    inside, nudge = along.clip(1e-4, 1 - 1e-4), 1e-5
    down = surface(inside + nudge, inside) - surface(inside - nudge, inside)
    across = surface(inside, inside + nudge) - surface(inside, inside - nudge)
    vertices = surface(along, along).transpose(0, 1, 3, 2).reshape(-1, 3)
    normals = unit(np.cross(across, down, axis=2).transpose(0, 1, 3, 2).reshape(-1, 3))
    first = np.arange(len(patches))[:, None, None] * (steps + 1) ** 2
    triangles = (grid_triangles(steps + 1, steps + 1)[:, ::-1] + first).reshape(-1, 3)
    uvs = np.tile(np.stack(np.meshgrid(along, along), -1).reshape(-1, 2), (len(patches), 1))
    return Geometry.of(vertices, triangles, normals, uvs)
