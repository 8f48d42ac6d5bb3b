"""The space just behind a portal. What stands there is not in the way, and what stands before its partner is."""

from __future__ import annotations

from functools import cached_property, lru_cache

import numpy as np

from tain.assets.faces import convex_hull, polygon_area
from tain.core.maths import Array, unit
from tain.systems.portals.links import Link

Polygon = list[list[float]]
Planes = list[list[float]]  # around a convex space, facing into it

_FLUSH = 1e-3  # metres from a portal's plane within which a surface is the wall that it hangs on
_RIM = 1e-4  # metres by which a tunnel is narrower than its portal, so that a door leaves the floor whole
_MOST_REMEMBERED = 4096  # triangles


class Tunnel:
    """A portal's opening, drawn out backward by `depth`. Triangles are shaped (triangles, 3, 3)."""

    def __init__(self, link: Link, depth: float) -> None:
        self.link, self.depth = link, depth
        self._remains: dict[bytes, Array] = {}
        self._beyond: dict[bytes, Array] = {}
        self._around = self._prism(link.aperture.outline[:, :3], _FLUSH, _FLUSH)
        self._far_side = self._prism(link.aperture.outline[:, :3], 10 * _FLUSH, -_FLUSH)

    def carved(self, triangles: Array) -> Array:
        """What is left of some triangles outside it: the same array, if that is all of them."""
        cut = [
            (number, left)
            for number in _may_enter(triangles, self._around).tolist()
            if (left := self._remains_of(triangles[number])) is not None
        ]
        if not cut:
            return triangles
        return np.concatenate([np.delete(triangles, [number for number, _ in cut], 0), *(left for _, left in cut)])

    def seen_through(self, triangles: Array) -> Array:
        """The parts of some triangles in front of the partner that appear inside it, where they appear."""
        inverse = self.link.inverse
        triangles = triangles @ inverse[:3, :3].T + inverse[:3, 3]
        parts = [np.zeros((0, 3, 3))]
        for triangle in triangles[_may_enter(triangles, self._far_side)]:
            if (key := triangle.tobytes()) not in self._beyond:
                _make_room(self._beyond)
                self._beyond[key] = _fans([_divided(triangle.tolist(), self._far_side)[0]])
            parts.append(self._beyond[key])
        return np.concatenate(parts)

    def _remains_of(self, triangle: Array) -> Array | None:
        """None if it is whole."""
        if (key := triangle.tobytes()) not in self._remains:
            _make_room(self._remains)
            whole = polygons = [triangle.tolist()]
            for prism in self._prisms:
                divided = [(polygon, *_divided(polygon, prism)) for polygon in polygons]
                if any(inside for _, inside, _ in divided):
                    polygons = [part for each, inside, outside in divided for part in (outside if inside else [each])]
            self._remains[key] = _WHOLE if polygons is whole else _fans(polygons)
        remains = self._remains[key]
        return None if remains is _WHOLE else remains

    @cached_property
    def _prisms(self) -> list[Planes]:
        """Convex spaces that make up the tunnel: one, unless the portal has a notch or a hole."""
        link = self.link
        (face,) = link.geometry.faces or ()
        corners = link.geometry.vertices[link.geometry.triangles[face.triangles]].astype(float)
        hull = convex_hull(corners[..., :2].reshape(-1, 2), 1e-5 * float(np.ptp(corners)))
        if np.isclose(polygon_area(hull), sum(abs(polygon_area(each[:, :2])) for each in corners), rtol=1e-4, atol=0):
            pieces, grown = [np.column_stack([hull, np.full(len(hull), corners[0, 0, 2])])], -_RIM
        else:
            pieces, grown = list(corners), 1e-9  # so that no sliver is left between two
        placed = (piece @ link.placement[:3, :3].T + link.placement[:3, 3] for piece in pieces)
        return [self._prism(piece, grown, _FLUSH) for piece in placed]

    def _prism(self, outline: Array, grown: float, ahead: float) -> Planes:
        """The space behind a convex outline, `grown` wider on each side, from `ahead` of the portal's plane."""
        plane = self.link.aperture.plane
        inward = unit(np.cross(plane[:3], np.roll(outline, -1, 0) - outline))
        inward *= np.sign(((outline.mean(0) - outline) * inward).sum(1))[:, None]
        sides = np.column_stack([inward, grown - (inward * outline).sum(1)])
        return list(
            np.vstack([np.array([0, 0, 0, ahead]) - plane, np.array([0, 0, 0, self.depth]) + plane, sides]).tolist()
        )


_WHOLE = np.zeros((0, 3, 3))


@lru_cache(maxsize=64)
def tunnel_of(link: Link, depth: float) -> Tunnel:
    """A portal's tunnel, which remembers what it has cut for as long as the portal stays as it is."""
    return Tunnel(link, depth)


def _make_room(remembered: dict[bytes, Array]) -> None:
    if len(remembered) >= _MOST_REMEMBERED:
        remembered.clear()


def _may_enter(triangles: Array, planes: Planes) -> Array:
    """The numbers of the triangles that are not wholly behind one of some planes."""
    rows = np.array(planes)
    return np.flatnonzero(((triangles @ rows[:, :3].T + rows[:, 3]).max(1, initial=-1) > 0).all(1))


def _divided(polygon: Polygon, planes: Planes) -> tuple[Polygon, list[Polygon]]:
    """A convex polygon's part inside a convex space, which may be empty, and its parts outside."""
    outside: list[Polygon] = []
    for a, b, c, d in planes:
        heights = [a * x + b * y + c * z + d for x, y, z in polygon]
        if min(heights) >= 0:
            continue
        if max(heights) <= 0:
            return [], [*outside, polygon]
        front, back = [], []
        for index, (corner, height) in enumerate(zip(polygon, heights, strict=True)):
            last, last_height = polygon[index - 1], heights[index - 1]
            if (height >= 0) != (last_height >= 0):
                share = last_height / (last_height - height)
                cut = [start + (end - start) * share for start, end in zip(last, corner, strict=True)]
                front.append(cut)
                back.append(cut)
            (front if height >= 0 else back).append(corner)
        outside.append(back)
        polygon = front
    return polygon, outside


def _fans(polygons: list[Polygon]) -> Array:
    triangles = [(each[0], each[at - 1], each[at]) for each in polygons for at in range(2, len(each))]
    return np.array(triangles, float).reshape(-1, 3, 3)
