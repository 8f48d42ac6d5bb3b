"""The simple shapes that everything is carved from. Each is a part for `Mesh.joined`."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tain import Mesh, Transform

Part = tuple[Mesh | Transform | str, ...]
Points = Sequence[tuple[float, float]]
Triple = tuple[float, float, float]

_CUBE = Mesh.cube()
BOX = Mesh(_CUBE.vertices, _CUBE.triangles, 2 * _CUBE.vertices.reshape(6, 4, 3).mean(1).repeat(4, 0))


def box(at: Triple, size: Triple, *more: Transform | str, turn: Triple = (0, 0, 0)) -> Part:
    return BOX, Transform(at, turn, size), *more


def ball(at: Triple, size: float | Triple, *more: Transform | str, turn: Triple = (0, 0, 0), sides: int = 10) -> Part:
    return Mesh.sphere(1, sides), Transform(at, turn, size), *more


def rod(start: Triple, end: Triple, width: float, *more: Transform | str, taper: float = 1, sides: int = 6) -> Part:
    length = float(np.linalg.norm(np.subtract(end, start)))
    tube = Mesh.lathe([(width / 2, 0), (taper * width / 2, length)], sides)
    return tube, Transform(rotation=(-90, 0, 0)), Transform(start, look_at=end), *more


def rectangle(width: float, bottom: float, top: float) -> Points:
    return (-width / 2, bottom), (width / 2, bottom), (width / 2, top), (-width / 2, top)


def arch(width: float, bottom: float, top: float, steps: int = 12) -> Points:
    """Up the right side of a round-headed opening, and down its left."""
    turns = np.linspace(0, np.pi, steps + 1)
    curve = zip(width / 2 * np.cos(turns), top - width / 2 * (1 - np.sin(turns)), strict=True)
    return (width / 2, bottom), *curve, (-width / 2, bottom)


@cache
def sheet(outline: Points) -> Mesh:
    """A convex shape that faces +Z. Its texture coordinates are its metres."""
    fan = [(0, i, i + 1) for i in range(1, len(outline) - 1)]
    return Mesh([(x, y, 0) for x, y in outline], fan, [(0, 0, 1)] * len(outline), outline)


@cache
def moulding(outline: Points, profile: Points, closed: bool = False) -> Mesh:
    """A profile of (outward, forward), from its inner edge on, run counter-clockwise along an outline with mitres."""
    path = np.array([complex(*point) for point in outline])
    outward = -1j * np.exp(1j * np.angle(np.roll(path, -1) - path))
    before = np.roll(outward, 1)
    if not closed:
        before[0], outward[-1] = outward[0], outward[-2]
    mitres = (before + outward) / (1 + (before * outward.conjugate()).real)
    offsets, depths = np.array(profile).T
    rings = path[:, None] + mitres[:, None] * offsets
    grid = np.dstack([rings.real, rings.imag, 0 * rings.real + depths])
    grid = np.concatenate([grid, grid[:1]]) if closed else grid
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], 2).reshape(-1, 4, 3)
    normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    triangles = 4 * np.arange(len(quads))[:, None] + (0, 1, 2, 0, 2, 3)
    return Mesh(quads.reshape(-1, 3), triangles.reshape(-1, 3), normals.repeat(4, 0))


def picture_frame(outline: Points, width: float = 0.2, closed: bool = True) -> Mesh:
    profile = (0, 0), (0.15, 0.3), (0.5, 0.35), (0.75, 0.75), (1, 0.55), (1, -0.3)
    return moulding(outline, tuple((across * width, deep * width) for across, deep in profile), closed)
