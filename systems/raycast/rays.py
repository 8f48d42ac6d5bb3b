"""Rays that follow flat mirrors and portals."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from tain.components.collider import is_selected
from tain.components.layers import SelectionLike, to_selection
from tain.components.portal import Portal
from tain.components.reflection import Mirror
from tain.core import limits
from tain.core.arguments import checked, to_items
from tain.core.entity import Entity, EntityLike
from tain.core.fields import to_integer
from tain.core.record import Record
from tain.core.vector import Vec3, VecLike, to_vector
from tain.core.world import World
from tain.systems.portals.links import Link, portal_links
from tain.systems.raycast.surfaces import Surfaces

Ignored = EntityLike | Iterable[EntityLike] | None
Leg = tuple[Vec3, ...]

_STEP_OFF = 2e-6  # metres from a portal's exit at which a ray goes on, clear of the wall that the exit hangs on


@dataclass(frozen=True)
class Hit:
    """Where a ray ended.

    Attributes:
        entity: The one whose mesh it met.
        point: In world space.
        normal: Of the triangle that it met, at length 1, on the ray's side.
        path: The ray's origin, each point where it bounced or went in or came out of a portal, and `point`.
        distance: The way that it travelled, without the jumps between portals.
        mirrors: The entities that it bounced off, in order.
        root: The entity's topmost ancestor, or itself: the one with the `Model`, when it met a part of one.
        portals: The portals that it went in at, in order.
        legs: `path`, cut at each jump between portals.
    """

    entity: Entity
    point: Vec3
    normal: Vec3
    path: tuple[Vec3, ...]
    distance: float
    mirrors: tuple[Entity, ...]
    root: Entity
    portals: tuple[Entity, ...] = ()
    legs: tuple[Leg, ...] = ()


def raycast(
    world: World,
    origin: VecLike,
    direction: VecLike,
    bounces: int = 0,
    *,
    max_distance: float = math.inf,
    ignore: Ignored = None,
    only: SelectionLike | None = None,
) -> Hit | None:
    """What a ray meets, following up to `bounces` flat mirrors and portals; None if it ends in the open.

    It meets the front faces of visible meshes, with or without colliders, and the backs of double-sided ones.
    `direction` has any length. `max_distance` is measured along the whole path. `ignore` is an entity or several,
    which it passes through, with their children. With `only`, it passes through all but those layers and classes
    of component, and the mirrors and portals that it has bounces left to follow.
    """
    hits, open_end = follow(world, origin, direction, bounces, max_distance, family(world, ignore), only)
    return hits[-1] if open_end is None else None


def ray_path(
    world: World,
    origin: VecLike,
    direction: VecLike,
    bounces: int = 0,
    *,
    max_distance: float = 100,
    ignore: Ignored = None,
    only: SelectionLike | None = None,
) -> tuple[Vec3, ...]:
    """The corners of the way that `raycast` takes, for drawing it. One that meets nothing ends after `max_distance`.

    A portal gives two corners, where the ray goes in and where it comes out. `ray_legs` leaves out the jump between.
    """
    return sum(ray_legs(world, origin, direction, bounces, max_distance=max_distance, ignore=ignore, only=only), ())


def ray_legs(
    world: World,
    origin: VecLike,
    direction: VecLike,
    bounces: int = 0,
    *,
    max_distance: float = 100,
    ignore: Ignored = None,
    only: SelectionLike | None = None,
) -> tuple[Leg, ...]:
    """`ray_path`, cut at each jump between portals. Draw each leg with a `Mesh.line` of its own."""
    if max_distance == math.inf:
        raise ValueError("a ray's path needs a finite max_distance, where a ray that meets nothing can end")
    hits, open_end = follow(world, origin, direction, bounces, max_distance, family(world, ignore), only)
    if open_end is None:
        return hits[-1].legs
    *earlier, last = open_end.legs
    left = max_distance - (hits[-1].distance if hits else 0.0)
    return (*earlier, (*last, last[-1] + open_end.direction * left))


class OpenEnd(NamedTuple):
    """A ray that meets nothing more: its legs up to its last corner, and the way that it goes from there."""

    legs: tuple[Leg, ...]
    direction: Vec3


def follow(
    world: World,
    origin: VecLike,
    direction: VecLike,
    bounces: int,
    reach: float,
    ignored: Collection[int],
    only: SelectionLike | None,
    first_ignored: Collection[int] = (),
) -> tuple[list[Hit], OpenEnd | None]:
    """Each surface that a ray meets, and the way that it leaves if it ends in the open.

    It passes through `first_ignored` only until it has met a mirror or a portal.
    """
    start, way = _checked_ray(origin, direction, reach)
    bounces = checked("a ray's bounces", to_integer, bounces, 0, limits.RAY_BOUNCES)
    selection = None if only is None else checked("a ray's only", to_selection, only)
    surfaces = world.derived(Surfaces).update(world)
    hits: list[Hit] = []
    legs: tuple[Leg, ...] = ((start,),)
    mirrors: tuple[Entity, ...] = ()
    portals: tuple[Entity, ...] = ()
    travelled, skipped = 0.0, {*ignored, *first_ignored}

    def passes(record: Record) -> bool:
        if record.entity in (ignored if hits else skipped):
            return True
        if selection is None or is_selected(record, selection):
            return False
        leads_on = Mirror in record or _portal_entered(world, record, way) is not None
        return not (leads_on and len(hits) < bounces)

    while (met := surfaces.first(world, start, way, reach - travelled, passes)) is not None:
        point, root = start + way * met.distance, world.lineage(met.entity)[-1]
        legs, travelled = (*legs[:-1], (*legs[-1], point)), travelled + met.distance
        hits.append(Hit(met.entity, point, met.normal, sum(legs, ()), travelled, mirrors, root, portals, legs))
        if len(hits) > bounces:
            return hits, None
        record = world.record(met.entity)
        if (link := _portal_entered(world, record, way)) is not None:
            way, way_out = link.vector(way).normalized(), link.point(point)
            step = _STEP_OFF / max(way.dot(link.exit_plane[:3].tolist()), 0.01)
            start, travelled = way_out + way * step, travelled + step
            legs, portals = (*legs, (way_out,)), (*portals, met.entity)
        elif Mirror in record:
            # Going on from just short of the mirror keeps the ray in front of it, and of its neighbour in a corner.
            start = point - way * (1e-10 * (1 + point.length + met.distance))
            way -= met.normal * (2 * way.dot(met.normal))
            mirrors = (*mirrors, met.entity)
        else:
            return hits, None
    return hits, OpenEnd(legs, way)


def _checked_ray(origin: VecLike, direction: VecLike, reach: float) -> tuple[Vec3, Vec3]:
    start = checked("a ray's origin", to_vector, origin)
    way = checked("a ray's direction", to_vector, direction).normalized()
    if not any(way):
        raise ValueError("a ray's direction (0, 0, 0) points nowhere; give one such as (0, -1, 0)")
    if not (isinstance(reach, Real) and float(reach) >= 0):
        raise ValueError(f"a ray's max_distance must be a number, 0 or more, not {reach!r}")
    return start, way


def _portal_entered(world: World, record: Record, way: Vec3) -> Link | None:
    """The link of an open portal that a ray meets from the front."""
    link = portal_links(world).get(record.entity) if Portal in record else None
    return link if link is not None and way.dot(link.normal) < 0 else None


def family(world: World, entities: Ignored) -> set[int]:
    """Entities and their descendants. An id that has been despawned is no mistake, but an unknown name is."""
    given = () if entities is None else (entities,) if isinstance(entities, int | str) else entities
    given = checked("ignore", to_items, given)
    members = [world.entity(each) for each in given if isinstance(each, str) or world.alive(each)]
    return set(world.family(members))
