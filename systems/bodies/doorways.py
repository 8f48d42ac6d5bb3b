"""Bodies at portals: which are on their way through, what that opens for them, and the crossing itself."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.rigid import frame_of
from tain.core.vector import Vec3, VecLike
from tain.core.world import World
from tain.systems.bodies.simulation import FAR, Simulation, isometry
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.fitting import MESH
from tain.systems.portals.assemblies import Assembly, assemblies, send_through, widen_to_assemblies
from tain.systems.portals.links import Link
from tain.systems.portals.passages import centre_of
from tain.systems.portals.segments import MOST_SWEEP, first_crossing, has_moved, swept_start
from tain.systems.spatial.transforms import world_matrices

_FLUSH = 0.02  # metres that a wall may stand out in front of its portal
_SQUEEZE = 1.25  # times an opening's size that still gets through, since nothing turns a tumbling crate to fit
_MARGIN = 0.05  # metres beyond a body's reach from which Rapier makes contacts


class Doorway(NamedTuple):
    """The place of a body that is at a portal, or on its way out of one.

    Attributes:
        link: The portal that it may go in at; None if it is only coming out.
        normal: With `offset`, the plane of the opening. It faces the open side.
        assembly: The body, and those that go through with it.
        center: The point that decides when they do, from where it sets out as a moving portal sees it.
        hurrying: Whether Rapier would sweep the body, and stop it at any mesh that is not left out whole.
        fits: Whether the wall lets it in. One that is too wide or too tall for the opening meets the wall.
    """

    portal: int
    link: Link | None
    normal: Vec3
    offset: float
    assembly: Assembly
    center: Vec3
    hurrying: bool
    fits: bool
    urgency: tuple[bool, float]  # of two that a body is at, the greater counts

    def opens(self, colliders: Colliders, row: int) -> bool:
        """Whether the body passes through all of a collider: one that lies behind the opening."""
        normal = np.array(self.normal)
        middle = normal @ colliders.center[:, row] + self.offset
        reach = np.abs(colliders.axes[..., row] @ normal) @ colliders.half[:, row] + colliders.radius[row]
        return self.fits and bool(middle + reach <= _FLUSH or (self.hurrying and colliders.kind[row] == MESH))

    def hides(self, point: VecLike, other_point: VecLike, normal: VecLike) -> bool:
        """Whether a contact is with the wall, in a collider that is floor as well."""
        behind = max(self.normal.dot(point), self.normal.dot(other_point)) + self.offset <= _FLUSH + _MARGIN
        return self.fits and behind and abs(self.normal.dot(normal)) > 0.5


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
    low, high, joined = origins - reach, origins + reach, assemblies(world)
    widen_to_assemblies(world, rows, low, high)
    for link in links:
        for leaving in (False, True):
            least, greatest = np.array((link.reverse if leaving else link).bounds)[..., None]
            if not leaving and has_moved(world, link):
                least, greatest = least - MOST_SWEEP, greatest + MOST_SWEEP
            near = map(Entity, world.row_entities[rows[((high >= least) & (low <= greatest)).all(0)]].tolist())
            for assembly in filter(None, {joined.get(body, Assembly((body,))) for body in near}):
                doorway, known = _doorway(world, simulation, link, assembly, leaving, dt), found.get(assembly.bodies[0])
                if doorway is not None and (known is None or doorway.urgency > known.urgency):
                    found |= dict.fromkeys(assembly.bodies, doorway)
    return found


def _motion(world: World, simulation: Simulation, assembly: Assembly) -> tuple[Vec3, Vec3]:
    """An assembly's deciding point, and the velocity of its centre of mass."""
    parts = [simulation.bodies.rigid[world.record(body).row] for body in assembly.bodies]
    total, center, velocity = sum(rigid.mass for rigid in parts), Vec3(), Vec3()
    for rigid in parts:
        share = rigid.mass / total if total else 1 / len(parts)
        center, velocity = center + Vec3(*rigid.center_of_mass) * share, velocity + Vec3(*rigid.linvel) * share
    return center if assembly.carrier is None else centre_of(world.record(assembly.carrier)), velocity


def _doorway(
    world: World, simulation: Simulation, link: Link, assembly: Assembly, leaving: bool, dt: float
) -> Doorway | None:
    (center, velocity), ledger = _motion(world, simulation, assembly), simulation.bodies
    rows = [world.record(body).row for body in assembly.bodies]
    distances = [center.distance(ledger.rigid[row].center_of_mass.to_tuple()) for row in rows]
    nearest, furthest = ledger["reach"][0, rows].min(), (ledger["reach"][1, rows] + distances).max()
    *parts, offset = (link.exit_plane if leaving else link.aperture.plane).tolist()
    normal, ahead = Vec3(*parts), center + (velocity + simulation.gravity * dt) * dt
    if not leaving and link.height(start := swept_start(world, link, center)) > link.height(center):
        center = start
        simulation.disturb()  # the portal is coming on, and takes in a body that sleeps
    height, height_ahead = normal.dot(center) + offset, normal.dot(ahead) + offset
    if height < -1e-4 or min(height, height_ahead) > furthest + _MARGIN:
        return None
    if leaving:  # what falls back toward a way out that is no way in meets the wall
        passing = normal.dot(velocity) > 0 and link.covers((link.inverse @ (*center, 1))[:3].tolist())
    else:
        share = height / (height - height_ahead) if height_ahead < 0 <= height else 0.0
        passing = link.covers(center.lerp(ahead, share))
    if not passing:
        return None
    hurrying, urgency = velocity.length * dt > nearest / 2, (not leaving, -height_ahead)
    fits = leaving or _fits(simulation, link, rows)
    return Doorway(link.portal, None if leaving else link, normal, offset, assembly, center, hurrying, fits, urgency)


def _fits(simulation: Simulation, link: Link, rows: list[int]) -> bool:
    """Whether some bodies are narrow enough for an opening as they are now turned, or have been let in already."""
    ledger, colliders = simulation.bodies, simulation.physics.colliders
    frame, outline = frame_of(link.placement), link.aperture.outline[:, :3]
    into_frame = isometry(frame.numbers).inverse()
    opening = np.array([into_frame.transform_point(corner).to_tuple() for corner in outline.tolist()])
    corners = []
    for rigid in ledger.rigid[rows]:
        collider = colliders[rigid.colliders[0]]
        box = collider.shape.compute_aabb(into_frame * rigid.position * collider.position_wrt_parent)
        corners += [box.mins.to_tuple(), box.maxs.to_tuple()]
    depths = np.array(corners)[:, 2] - opening[0, 2]
    is_in = (ledger["doorway"][rows] > 0).all() and depths.min() < 0 < depths.max()
    return bool(is_in or (np.ptp(corners, axis=0) <= np.ptp(opening, axis=0) * _SQUEEZE)[:2].all())


def cross_portals(world: World, simulation: Simulation, doorways: dict[int, Doorway]) -> None:
    """Move the bodies whose centres have just gone through their portals."""
    for entity, doorway in sorted(doorways.items()):
        link, assembly = doorway.link, doorway.assembly
        if link is None or assembly.carrier is not None or entity != assembly.bodies[0]:
            continue
        start = doorway.center + link.normal * 1e-4  # 32 bits may have left it just behind the one that it came out of
        end, _ = _motion(world, simulation, assembly)
        if link.height(end) < link.height(doorway.center) and first_crossing([link], start, end) is not None:
            send_through(world, link, assembly.bodies)
