"""Draws a step in which something went through a portal: up to the portal, and then on from its partner."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tain.components.portal import Teleported
from tain.components.transform import Parent, Transform
from tain.core import maths
from tain.core.entity import Entity
from tain.core.maths import POSE, Array
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.portals.links import Link, portal_links
from tain.systems.portals.passages import own_centre, passages_of
from tain.systems.portals.upright import growth, turned_through
from tain.systems.spatial.interpolation import Interpolation
from tain.systems.spatial.transforms import Poses


class _Leg(NamedTuple):
    """A whole step's motion as it would be on one side of a portal, and its heights over the portal that ends it."""

    start: Array
    end: Array
    heights: tuple[float, float]


class PortalInterpolation(Interpolation):
    """An `Interpolation` in which what goes through a portal is always on the side where it belongs."""

    def forget(self) -> None:
        super().forget()
        self._links: dict[Entity, Link] = {}
        self._journeys: dict[int, tuple[list[_Leg], Array]] = {}  # by row, with the pose that it ended in

    def before(self, world: World) -> None:
        super().before(world)
        self._links = portal_links(world)

    def after(self, world: World) -> None:
        self._journeys = {}
        if self._links:
            links = portal_links(world)
            ways = dict(passages_of(world).cameras)
            for event in world.events(Teleported):
                if event.portal in links:
                    ways.setdefault(event.entity, []).append(links[event.portal])
            for entity, way in ways.items():
                self._note_journey(world, entity, way)
        super().after(world)

    def poses(self, world: World, share: float) -> Poses | None:
        poses = super().poses(world, share)
        if not self._journeys or share >= 1:
            return poses
        by_row = {} if poses is None else dict(zip(poses.rows.tolist(), poses.numbers.T, strict=True))
        for row, (legs, end) in self._journeys.items():
            if row < world.row_count and (self._now(world, row)[:POSE] == end).all():
                leg = next(leg for leg in legs if leg.heights[0] + (leg.heights[1] - leg.heights[0]) * share >= 0)
                by_row[row] = leg.start + (leg.end - leg.start) * share
        rows = sorted(by_row)
        return Poses(np.array(rows), np.array([by_row[row] for row in rows]).T) if rows else None

    def _note_journey(self, world: World, entity: Entity, way: list[Link]) -> None:
        record = world.find(entity)
        if record is None or Parent in record or record.row >= len(self._start_ids):
            return
        start, end = self._start[:, record.row], self._now(world, record.row)
        was_put = end[POSE] - start[POSE] > len(way)
        if self._start_ids[record.row] != entity or was_put or any(link.portal not in self._links for link in way):
            return
        way_before = [self._links[link.portal].reverse if link.backward else self._links[link.portal] for link in way]
        starts, ends, centre = [start[:POSE].copy()], [end[:POSE].copy()], own_centre(record)
        for before, now in zip(way_before, reversed(way), strict=True):
            starts.append(_through(before, starts[-1]))
            ends.insert(0, _through(now.reverse, ends[0]))
        heights = [
            (before.height(_placed(first, centre)), now.height(_placed(last, centre)))
            for before, now, first, last in zip(way_before, way, starts, ends, strict=False)
        ]
        for first, last in zip(starts, ends, strict=True):
            first[3:7] *= -1 if first[3:7] @ last[3:7] < 0 else 1  # the short way round
        self._journeys[record.row] = list(map(_Leg, starts, ends, [*heights, (0.0, 0.0)])), ends[-1]

    @staticmethod
    def _now(world: World, row: int) -> Array:
        return np.asarray(world.table(Transform).numbers[: POSE + 1, row])


def _through(link: Link, pose: Array) -> Array:
    numbers = pose.tolist()
    return np.array([*link.point(numbers[:3]), *turned_through(link, tuple(numbers[3:7])), *(pose[7:] * growth(link))])


def _placed(pose: Array, point: Vec3) -> Vec3:
    numbers = pose.tolist()
    return Vec3(*(maths.compose(numbers[:3], tuple(numbers[3:7]), numbers[7:]) @ (*point, 1))[:3].tolist())
