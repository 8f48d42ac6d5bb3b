"""The portals that a walker can go through on foot, from the ground before one to the ground before its partner."""

from __future__ import annotations

from typing import NamedTuple

from tain.core.vector import Vec3
from tain.systems.paths.surface import Spot, WalkableSurface
from tain.systems.portals.links import Link

_UP = Vec3(0, 1, 0)
_LEVEL = 0.2  # the most y in the normal of a portal that is walked into
_ALIKE = 0.02  # by which a portal may change a direction's length or lean


class Gate(NamedTuple):
    """`way_in` and `way_out` are in the two openings, at the height of the ground."""

    before: Spot
    way_in: Vec3
    way_out: Vec3
    after: Spot


def walkable_gates(surface: WalkableSurface) -> list[Gate]:
    gates = []
    for link in filter(_keeps_walker, surface.scenery.links.values()):
        low, high = link.bounds
        middle, across = low.lerp(high, 0.5), link.normal.cross(_UP).normalized()
        spare = (high - low).replace(y=0).length / 2 - surface.gait.reach - surface.gait.cell
        tries = (_gate(surface, link, middle + across * (spare * side), across) for side in (0, -1, 1))
        if gate := next(filter(None, tries), None):
            gates.append(gate)
    return gates


def _keeps_walker(link: Link) -> bool:
    """Whether it stands upright, and leaves a walker upright and of the size that the way was found for."""
    keeps_size = all(abs(link.vector(way).length - 1) < _ALIKE for way in ((1, 0, 0), (0, 0, 1)))
    return abs(link.normal.y) < _LEVEL and link.vector(_UP).distance(_UP) < _ALIKE and keeps_size


def _gate(surface: WalkableSurface, link: Link, middle: Vec3, across: Vec3) -> Gate | None:
    gait = surface.gait
    standoff = _UP.cross(across) * (gait.reach + 2 * gait.cell + abs(link.normal.y) * gait.height)
    front, back = middle + standoff, link.point(middle - standoff)
    before = surface.at((front.x / gait.cell, front.z / gait.cell), link.bounds[0].y - gait.step_height, middle.y)
    if before is None:
        return None
    way_in = middle.replace(y=before.ground)
    way_out, sill = link.point(way_in), max(gait.step_height, gait.cell)
    outline = [_UP * sill, _UP * gait.height]
    outline += [
        _UP * y + across * x
        for x in (-gait.radius, gait.radius)
        for y in (sill + gait.radius, gait.height - gait.radius)
    ]
    after = surface.at((back.x / gait.cell, back.z / gait.cell), way_out.y - sill, way_out.y + gait.step_height)
    return (
        Gate(before, way_in, way_out, after) if after and all(link.covers(way_in + each) for each in outline) else None
    )
