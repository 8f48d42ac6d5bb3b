"""Which portals a straight move goes in at."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from tain.core.vector import Vec3, VecLike
from tain.systems.portals.links import Link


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
