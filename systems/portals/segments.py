"""Which portals a straight move goes in at."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tain.components.portal import Portal
from tain.core.schedule import only_with
from tain.core.vector import Vec3, VecLike
from tain.core.world import World
from tain.systems.portals.links import Link, portal_links
from tain.systems.portals.spelling import warn_if_misspelt

MOST_SWEEP = 1.0  # metres in a step, beyond which a portal has been put elsewhere, and takes in nothing on its way


class Crossing(NamedTuple):
    """Where a segment goes in at a portal: `share` of the way along it, at `point`."""

    link: Link
    share: float
    point: Vec3


def first_crossing(links: Iterable[Link], start: VecLike, end: VecLike) -> Crossing | None:
    """The first portal that the way from `start` to `end` enters from the front. A point in the plane is in front."""
    start, end = Vec3(*start), Vec3(*end)
    first = None
    for link in links:
        before, after = link.height(start), link.height(end)
        if before >= 0 > after:
            share = before / (before - after)
            point = start.lerp(end, share)
            if (first is None or share < first.share) and link.covers(point):
                first = Crossing(link, share, point)
    return first


def has_moved(world: World, link: Link) -> bool:
    """Whether a portal was open a step ago, in another place."""
    return world.get(link.portal, Portal).last_placement not in ((), _numbers(link))


def swept_start(world: World, link: Link, start: Vec3) -> Vec3:
    """Where a move starts as a portal sees it that has itself moved in this step, and may have swept over the mover."""
    if not has_moved(world, link):
        return start
    before = np.reshape(world.get(link.portal, Portal).last_placement, (4, 4))
    if not np.linalg.det(before):  # as in a damaged save
        return start
    moved = Vec3(*(link.placement @ np.linalg.solve(before, (*start, 1.0)))[:3].tolist())
    return moved if moved.distance(start) <= MOST_SWEEP else start


@only_with(Portal)
def note_placements(world: World, dt: float) -> None:
    """Have portals remember where they are, once all that can cross them has moved."""
    links = portal_links(world)
    for entity, (portal,) in world.query(Portal):
        placement = _numbers(links[entity]) if entity in links else ()
        if placement != portal.last_placement:
            portal.last_placement = placement
        if not placement and isinstance(portal.to, str):
            warn_if_misspelt(world, entity, portal.to)


def _numbers(link: Link) -> tuple[float, ...]:
    return tuple(link.placement.ravel().tolist())
