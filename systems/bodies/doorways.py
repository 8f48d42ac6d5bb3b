"""Bodies at portals: which are on their way through, what that opens for them, and the crossing itself."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from tain.components.body import Body
from tain.components.portal import Teleported
from tain.components.transform import Parent, Transform
from tain.core import maths
from tain.core.maths import Array
from tain.core.rigid import frame_of
from tain.core.vector import Vec3, VecLike
from tain.core.world import World
from tain.systems.bodies.simulation import FAR, Simulation
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.fitting import MESH
from tain.systems.portals.links import Link
from tain.systems.portals.segments import first_crossing
from tain.systems.portals.upright import growth
from tain.systems.spatial.transforms import world_matrices

_FLUSH = 0.02  # metres that a wall may stand out in front of its portal
_MARGIN = 0.05  # metres beyond a body's reach from which Rapier makes contacts


class Doorway(NamedTuple):
    """The place of a body that is at a portal, or on its way out of one.

    Attributes:
        link: The portal that it may go in at; None if it is only coming out.
        normal: With `offset`, the plane of the opening. It faces the open side.
        center: The body's centre of mass.
        hurrying: Whether Rapier would sweep the body, and stop it at any mesh that is not left out whole.
    """

    portal: int
    link: Link | None
    normal: Vec3
    offset: float
    center: Vec3
    hurrying: bool
    urgency: tuple[bool, float]  # of two that a body is at, the greater counts

    def opens(self, colliders: Colliders, row: int) -> bool:
        """Whether the body passes through all of a collider: one that lies behind the opening."""
        normal = np.array(self.normal)
        middle = normal @ colliders.center[:, row] + self.offset
        reach = np.abs(colliders.axes[..., row] @ normal) @ colliders.half[:, row] + colliders.radius[row]
        return bool(middle + reach <= _FLUSH or (self.hurrying and colliders.kind[row] == MESH))

    def hides(self, point: VecLike, other_point: VecLike, normal: VecLike) -> bool:
        """Whether a contact is with the wall, in a collider that is floor as well."""
        behind = max(self.normal.dot(point), self.normal.dot(other_point)) + self.offset <= _FLUSH + _MARGIN
        return behind and abs(self.normal.dot(normal)) > 0.5


def find_doorways(
    world: World, simulation: Simulation, links: Collection[Link], rows: Array, dt: float
) -> dict[int, Doorway]:
    """Those of some bodies that may reach into a portal within `dt`, by their entities."""
    ledger, found = simulation.bodies, dict[int, Doorway]()
    if not links:
        return found
    origins = world_matrices(world)[:, 3].take(rows, 1)
    travel = (np.linalg.norm(ledger["motion"][:3, rows].clip(-FAR, FAR), axis=0) + simulation.gravity.length * dt) * dt
    reach = ledger["reach"][2, rows] + ledger["reach"][1, rows] + travel + _MARGIN
    for link in links:
        for leaving in (False, True):
            corners = link.aperture.outline[:, :3]
            corners = corners @ link.matrix[:3, :3].T + link.matrix[:3, 3] if leaving else corners
            near = (origins + reach >= corners.min(0)[:, None]) & (origins - reach <= corners.max(0)[:, None])
            for row in rows[near.all(0)].tolist():
                entity = int(ledger["id"][row])
                doorway, known = _doorway(simulation, link, row, leaving, dt), found.get(entity)
                if doorway is not None and (known is None or doorway.urgency > known.urgency):
                    found[entity] = doorway
    return found


def _doorway(simulation: Simulation, link: Link, row: int, leaving: bool, dt: float) -> Doorway | None:
    rigid, (nearest, furthest, _) = simulation.bodies.rigid[row], simulation.bodies["reach"][:, row].tolist()
    center, velocity = Vec3(*rigid.center_of_mass), Vec3(*rigid.linvel)
    *parts, offset = (link.exit_plane if leaving else link.aperture.plane).tolist()
    normal, ahead = Vec3(*parts), center + (velocity + simulation.gravity * dt) * dt
    height, height_ahead = normal.dot(center) + offset, normal.dot(ahead) + offset
    if height < -1e-4 or min(height, height_ahead) > furthest + _MARGIN:
        return None
    if leaving:  # what falls back toward a way out that is no way in meets the wall
        passing = normal.dot(velocity) > 0 and link.covers((link.inverse @ (*center, 1))[:3].tolist())
    else:
        share = height / (height - height_ahead) if height_ahead < 0 <= height else 0.0
        passing = link.covers(center.lerp(ahead, share))
    hurrying, urgency = velocity.length * dt > nearest / 2, (not leaving, -height_ahead)
    doorway = Doorway(link.portal, None if leaving else link, normal, offset, center, hurrying, urgency)
    return doorway if passing else None


def cross(world: World, simulation: Simulation, doorways: dict[int, Doorway]) -> None:
    """Move the bodies whose centres have just gone through their portals."""
    for entity, doorway in sorted(doorways.items()):
        record, link = world.record(entity), doorway.link
        if link is None:
            continue
        start = doorway.center + link.normal * 1e-4  # 32 bits may have left it just behind the one that it came out of
        end = Vec3(*simulation.bodies.rigid[record.row].center_of_mass)
        if link.height(end) >= link.height(doorway.center) or first_crossing([link], start, end) is None:
            continue
        transform, body = record[Transform], record[Body]
        parent = world.try_get(record[Parent].entity, Transform) if Parent in record else None
        above = np.eye(4) if parent is None else parent.world_matrix
        turn = frame_of(np.linalg.pinv(above) @ link.matrix @ above).rotation
        transform.teleport((np.linalg.pinv(above) @ (*link.point(transform.world_position), 1))[:3])
        transform.quaternion = maths.multiply(turn, transform.quaternion)
        transform.scale *= growth(link)
        body.velocity, body.spin = link.vector(body.velocity), link.vector(body.spin).normalized() * body.spin.length
        world.emit(Teleported(record.entity, link.portal))
