"""A follow camera's boom where it runs through a portal.

It bends to stay in the opening, and shortens while it is bent. So a camera that its target has left behind ducks
through the door after it, and never jumps to the other side.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

import numpy as np

from tain.core import maths
from tain.core.entity import Entity
from tain.core.maths import Quaternion, unit
from tain.core.vector import Vec3
from tain.systems.collision.occlusion import clear_share
from tain.systems.collision.shapes import Capsule
from tain.systems.collision.surroundings import Surroundings
from tain.systems.portals.links import Link, leads_back
from tain.systems.portals.segments import first_crossing

_LEAST_SLANT = 0.1  # the sine of the flattest angle at which a boom goes through a portal
_MARGIN = 1.25  # times the camera's room, kept from the rim of an opening
_EASY_BEND = 8.0  # degrees, at which a boom takes about a second to shorten
_MOST_SHORTENING = 6.0  # per second
_STEEP = 0.9  # the upward part of a boom, beyond which its yaw means little


class ThreadedBoom:
    """A boom from the middle of a ball, through some gates in a row.

    Attributes:
        boom: As it runs through the opening of the last gate.
        bend: The rotation that took it there.
    """

    def __init__(self, gates: list[Link], ball: Capsule, boom: Vec3) -> None:
        *earlier, gate = gates
        self._gates, self._ball, self.boom, self.bend = gates, ball, boom, maths.IDENTITY
        start, way, room = Vec3(*ball.a), boom, ball.radius
        for link in earlier:
            start, way, room = link.point(start), link.vector(way), room * link.scale
        height, slant = max(gate.height(start), 1e-9), -way.normalized().dot(gate.normal)
        flat = way.normalized() + gate.normal * slant
        aimed = start - gate.normal * height + flat * (height / max(slant, _LEAST_SLANT))
        self._point = _within_opening(gate, aimed, room)
        if way.length and (slant < _LEAST_SLANT or self._point != aimed):
            way = bent = (self._point - start).normalized() * way.length
            for link in reversed(earlier):
                bent = link.reverse.vector(bent)
            self.boom, self.bend = bent, _bend(boom.normalized(), bent.normalized())
        closing = max(-way.dot(gate.normal), 1e-9)
        self._way, self._room = way, room
        self._to_plane, self._to_front = height / closing, max(height - 2 * room, 0) / closing

    def clear(self, surroundings: Surroundings | None, last: float, most: float, was_beyond: bool, dt: float) -> float:
        """The share of the boom to go to, which was `last` a step ago."""
        near_side = min(self._to_front, 1.0)
        if surroundings is not None and len(self._gates) == 1:
            near_side *= clear_share(surroundings, self._ball, self.boom * near_side)
        is_hidden = near_side < min(self._to_front, 1.0)
        if is_hidden and not was_beyond:
            return min(most, near_side)
        if is_hidden or self.bend != maths.IDENTITY:
            degrees = math.degrees(2 * math.atan2(math.hypot(*self.bend[:3]), abs(self.bend[3])))
            # Each step undoes a tenth of the bend, so that is what shows of it here.
            rate = _MOST_SHORTENING if is_hidden else min((10 * degrees / _EASY_BEND) ** 2, _MOST_SHORTENING)
            most = min(last, near_side + (last - near_side) * math.exp(-rate * dt))
        return most if surroundings is None or most <= self._to_plane else min(most, self._far_side(surroundings))

    def _far_side(self, surroundings: Surroundings) -> float:
        """The share of the boom that what stands beyond the last gate allows."""
        gate = self._gates[-1]
        room, left = self._room * gate.scale, gate.vector(self._way) * (1 - self._to_plane)
        out = gate.reverse.normal
        start = gate.point(self._point) + out * room
        left -= out * min(left.dot(out), room)  # so that it ends at the camera, or clear of the portal's own wall
        share = clear_share(surroundings, Capsule(start, start, room * 0.75), left)
        return self._to_plane + (1 - self._to_plane) * share


def gate_ahead(links: Mapping[Entity, Link], ball: Capsule, boom: Vec3, camera: Vec3) -> list[Link]:
    """The portal, if any, that a camera can back into along its boom, and still see its target through its partner."""
    start = Vec3(*ball.a)
    faced = [link for link in links.values() if link.height(camera) >= 0 and leads_back(links, link)]
    crossing = first_crossing(faced, start, start + boom + boom.normalized() * (4 * ball.radius))
    if crossing is None or _within_opening(crossing.link, crossing.point, ball.radius * 0.99) != crossing.point:
        return []
    return [crossing.link]


def in_front_of_portals(links: Iterable[Link], centre: Vec3, eyes: Vec3, room: float) -> Vec3:
    """Where a boom starts: at the eyes, or short of a portal that those are through while the centre is not."""
    crossing = first_crossing(links, centre, eyes + (eyes - centre).normalized() * room)
    if crossing is None:
        return eyes
    return centre + (eyes - centre).normalized() * max(crossing.point.distance(centre) - room, 0.0)


def _within_opening(gate: Link, point: Vec3, room: float) -> Vec3:
    """A point of a portal's plane, or one near it that has room inside the outline."""
    corners = gate.aperture.outline[:, :3]
    inward = unit(np.cross(gate.aperture.plane[:3], np.roll(corners, -1, 0) - corners))
    depths = ((corners.mean(0) - corners) * inward).sum(1)
    inward *= np.sign(depths)[:, None]
    least = (inward * corners).sum(1) + min(room * _MARGIN, np.abs(depths).min() / 2)
    for _ in range(2 * len(corners)):
        shortfalls = least - inward @ point
        if shortfalls.max() <= 1e-9:
            break
        point += (inward[shortfalls.argmax()] * shortfalls.max()).tolist()
    return point


def _bend(old: Vec3, new: Vec3) -> Quaternion:
    """The rotation from one direction to another that adds no roll, or else the shortest."""
    if max(abs(old.y), abs(new.y)) > _STEEP:
        axis = old.cross(new)
        return maths.from_axis(axis if any(axis) else (1, 0, 0), math.degrees(math.atan2(axis.length, old.dot(new))))
    x, y, z, w = maths.from_euler(maths.aim(-old))
    return maths.multiply(maths.from_euler(maths.aim(-new)), (-x, -y, -z, w))
