"""Takes a game camera through portals when it reaches them, which is not when its target does.

A camera is placed as if there were no portals, in its target's space. Its gates are the portals between its target and
it, and they take it to where it really is.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from tain.components.camera import Camera
from tain.components.character import Character
from tain.components.collider import teleports
from tain.components.game_cameras import GameCamera
from tain.components.portal import Teleported
from tain.components.transform import Transform
from tain.core import maths
from tain.core.maths import Quaternion
from tain.core.record import Record
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.portals.links import Link, portal_links
from tain.systems.portals.passages import centre_of, passages_of
from tain.systems.portals.upright import growth, turned_through

_ROUNDING = 1e-3  # metres
_RIGHTING_TIME = 0.15  # about how many seconds a camera takes to come upright, once it is nearly there
_MOST_RIGHTING = 360  # degrees a second


class CameraPose(NamedTuple):
    """Where a camera is, and how it is turned."""

    position: Vec3
    rotation: Quaternion

    def through(self, links: Iterable[Link]) -> CameraPose:
        """Where it is after going through some portals."""
        position, rotation = self
        for link in links:
            position, rotation = link.point(position), turned_through(link, rotation)
        return CameraPose(position, rotation)


class Gates:
    """One camera's gates during one step.

    Attributes:
        crossed: The portals that its target has gone through in this step.
        jumped: Whether its target has been put elsewhere, so that it starts afresh there.
        links: The gates as they were, now counted from where the target has got to.
    """

    def __init__(self, world: World, rig: GameCamera, record: Record, target: Record) -> None:
        self._world, self._rig, self._record, self._target = world, rig, record, target
        portals = portal_links(world)
        movers = world.lineage(target.entity) if portals else ()
        events = [event for event in world.emitted if isinstance(event, Teleported)] if portals else []
        self.crossed = [portals[each.portal] for each in events if each.entity in movers and each.portal in portals]
        self.jumped = not 0 <= teleports(target) - rig.teleports <= len(self.crossed)
        old = gates_of(world, rig)
        self._is_cut = self.jumped or len(old) < len(rig.gates)
        self._way = [*_reversed(old), *self.crossed]  # from where the camera really was, to its target
        self.links = [] if self.jumped else _shortened(_reversed(self._way))
        if self.links and self.links[0].height(centre_of(target)) < -_ROUNDING:  # it has got behind the opening
            self.links, self._is_cut = [], True
        if self.jumped:
            self.crossed, rig.swing = [], maths.IDENTITY
        self.growth = math.prod(map(growth, self.crossed))
        size = target[Character].scale if Character in target else rig.scale * self.growth
        if size != rig.scale:
            rig.scale = size

    def last_pose(self) -> CameraPose:
        """Where the camera was, in its target's space."""
        transform = self._record[Transform]
        return CameraPose(transform.position, transform.quaternion).through(self._way)

    def keep_view(self, upright: Quaternion) -> None:
        """Swing the camera from its upright rotation to the way that it was looking, from which it then comes back."""
        x, y, z, w = upright
        self._rig.swing = maths.multiply(self.last_pose().rotation, (-x, -y, -z, w))

    def finish(self, links: list[Link]) -> None:
        """Take the camera, which has been placed in its target's space, through the gates that it is beyond now."""
        rig, transform, camera = self._rig, self._record[Transform], self._record[Camera]
        take_through(rig, transform, links)
        gates = tuple((link.portal, link.backward) for link in links)
        if gates != rig.gates:
            rig.gates = gates
        size = rig.scale * math.prod(map(growth, links))
        if not math.isclose(size, camera.scale):
            transform.scale *= size / camera.scale  # so that what it holds looks the same
            camera.scale = size
        way = _shortened([*self._way, *links])
        if way or self._is_cut:
            transform.teleport(transform.position)
        if way and not self._is_cut:
            passages_of(self._world).cameras[self._record.entity] = way
        if teleports(self._target) != rig.teleports:
            rig.teleports = teleports(self._target)


def gates_of(world: World, rig: GameCamera) -> list[Link]:
    """The portals between a camera's target and the camera: none, once one of them has closed."""
    if not rig.gates:
        return []
    links = portal_links(world)
    if any(portal not in links for portal, _ in rig.gates):
        return []
    return [links[portal].reverse if backward else links[portal] for portal, backward in rig.gates]


def take_through(rig: GameCamera, transform: Transform, links: list[Link]) -> None:
    """Give an upright camera its swing, and move it from its target's space through some gates."""
    if links or rig.swing != maths.IDENTITY:
        pose = CameraPose(transform.position, maths.multiply(rig.swing, transform.quaternion))
        transform.position, transform.quaternion = pose.through(links)


def beyond(links: list[Link], point: Vec3) -> list[Link]:
    """The first of some gates in a row, as many as a point is past."""
    for count, link in enumerate(links):
        if link.height(point) >= 0:
            return links[:count]
        point = link.point(point)
    return links


def come_upright(rig: GameCamera, dt: float) -> None:
    """Undo some of a camera's swing."""
    if rig.swing != maths.IDENTITY:
        *axis, w = rig.swing
        angle = math.degrees(2 * math.atan2(math.hypot(*axis), abs(w)))
        angle = max(angle * math.exp(-dt / _RIGHTING_TIME), angle - _MOST_RIGHTING * dt)
        rig.swing = maths.from_axis(axis, math.copysign(angle, w)) if angle > 1e-3 else maths.IDENTITY


def _reversed(links: list[Link]) -> list[Link]:
    return [link.reverse for link in reversed(links)]


def _shortened(links: list[Link]) -> list[Link]:
    """The same way, without going through a portal and straight back."""
    way: list[Link] = []
    for link in links:
        if way and link.undoes(way[-1]):
            way.pop()
        else:
            way.append(link)
    return way
