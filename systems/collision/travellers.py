"""Takes characters through portals. Near one, a step is walked in parts, so that none goes far past its plane."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from tain.components.character import Character
from tain.components.collider import Collider, teleports
from tain.components.portal import Teleported
from tain.components.transform import Transform, parent_transform
from tain.core import maths
from tain.core.maths import Array, shortest_turn, unplaced
from tain.core.record import Record
from tain.core.vector import Vec3
from tain.systems.collision.broad import overlapping_pairs
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.doorways import DoorwaySurroundings, middle
from tain.systems.collision.shapes import Capsule
from tain.systems.collision.surroundings import SKIN
from tain.systems.collision.walker import UP, Walker, capsule_of
from tain.systems.portals.assemblies import send_load_through
from tain.systems.portals.links import Link, leads_back, portal_links
from tain.systems.portals.passages import passages_of
from tain.systems.portals.segments import MOST_SWEEP, first_crossing, swept_start
from tain.systems.portals.upright import growth, heading, keeps_upright

_MOST_PARTS = 256  # of one step; the rest of its time is dropped
_SCALES = (1e-3, 1e3)  # between which portals keep a character, however often it goes round
_FLOOR = 0.7  # the upward part of a normal, above which a portal lies in a floor
_CLEARANCE = 1.25  # times half its height, by which a character is thrown out of a floor


def near_portals(colliders: Colliders, rows: Array, dt: float) -> set[int]:
    """Those of some characters that may get to a portal in this step, or be in an exit."""
    links = portal_links(colliders.world).values()
    if not links:
        return set()
    table = colliders.world.table(Character)
    scale, gravity = table["scale"][rows], table["gravity"][rows]
    own = table["speed"][rows] + gravity * dt + np.sqrt(2 * gravity * table["jump_height"][rows])
    flung = np.abs(table["velocity"].take(rows, 1)).sum(0) + np.abs(table["momentum"].take(rows, 1)).sum(0)
    reach = (own * scale + flung) * dt + table["step_height"][rows] * scale + MOST_SWEEP
    low, high = np.array([each.bounds for link in links for each in (link, link.reverse)]).transpose(1, 2, 0)
    some, _ = overlapping_pairs(colliders.low.take(rows, 1) - reach, colliders.high.take(rows, 1) + reach, low, high)
    return set(rows[some].tolist())


class Traveller:
    """One character's step near portals. It gives the walker its surroundings, and moves both when they cross."""

    def __init__(self, walker: Walker, record: Record, dt: float) -> None:
        self._walker, self._record = walker, record
        self._colliders = walker.surroundings.colliders
        self._character: Character = record[Character]
        world, centre = self._colliders.world, middle(walker.capsule)
        self._starts = {link: swept_start(world, link, centre) for link in portal_links(world).values()}
        swept = max((start.distance(centre) for start in self._starts.values()), default=0.0)
        self._look_around(self._character.momentum.length * dt + swept)

    def parts(self, dt: float) -> Iterator[float]:
        """The seconds for which to move it next. A crossing is followed by another part, if only to find the ground."""
        self._cross_if_past()
        for count in range(_MOST_PARTS, 0, -1):
            speed = self._most_speed(dt)
            length = min(speed * dt, max(self._distance_to_portals(), self._walker.capsule.radius / 2))
            part = dt if length == speed * dt else length / speed
            self._look_around(length)
            yield part
            dt -= part
            if not self._cross_if_past() and dt <= 0:
                return
            if count == 1:
                yield 0.0

    def _most_speed(self, dt: float) -> float:
        character = self._character
        jump = math.sqrt(2 * character.gravity * character.jump_height) if character.jump_wait else 0.0
        return (character.speed + jump + character.gravity * dt) * character.scale + character.velocity.length

    def _faced(self) -> list[Link]:
        return [link for link, start in self._starts.items() if link.height(start) >= 0]

    def _distance_to_portals(self) -> float:
        """No more than how far its centre is from the nearest portal. It may come round one that is behind it."""
        centre, nearest = middle(self._walker.capsule), math.inf
        for link in self._starts:
            outside = [max(low - at, at - high, 0.0) for low, high, at in zip(*link.bounds, centre, strict=True)]
            nearest = min(nearest, max(math.hypot(*outside), abs(link.height(centre))))
        return nearest

    def _look_around(self, length: float) -> None:
        walker = self._walker
        reach = length + walker.step_height + walker.capsule.radius
        walker.surroundings = DoorwaySurroundings(walker.surroundings, walker.capsule, reach, self._faced())

    def _cross_if_past(self) -> bool:
        """Go through the portal, if any, that its centre has entered since the last call."""
        centre = middle(self._walker.capsule)
        found = filter(None, (first_crossing([link], start, centre) for link, start in self._starts.items()))
        crossing = min(found, key=lambda each: each.share, default=None)
        if crossing is not None:
            self._cross(crossing.link, centre)
        self._starts = dict.fromkeys(self._starts, middle(self._walker.capsule))
        return crossing is not None

    def _cross(self, link: Link, centre: Vec3) -> None:
        character, walker, world = self._character, self._walker, self._colliders.world
        scale = min(max(character.scale * growth(link), _SCALES[0]), _SCALES[1])
        factor, way_out = scale / character.scale, link.reverse
        arrival = link.point(centre)
        arrival += way_out.normal * max(1e-6 - way_out.height(arrival), 0.0)
        self._carry_motion(link, -link.height(centre), factor)
        send_load_through(world, link, self._record.entity)
        self._put(link, arrival, factor)
        character.scale, character.foothold = scale, character.foothold * factor
        walker.step_height = character.step_height * scale
        self._starts = dict.fromkeys(self._starts, arrival)
        self._look_around(walker.capsule.b[1] - walker.capsule.a[1])
        if not keeps_upright(link):
            character.ground, character.jump_grace = None, 0
            if abs(way_out.normal.y) < _FLOOR:
                self._stand_up()
        walker.get_clear()
        passages_of(world).nudge(self._record.entity, link, middle(walker.capsule) - arrival)
        world.emit(Teleported(self._record.entity, link.portal))

    def _carry_motion(self, link: Link, depth: float, factor: float) -> None:
        """Turn all that moves a character that is `depth` behind a portal."""
        character, capsule, out = self._character, self._walker.capsule, link.reverse.normal

        def turned(vector: Vec3) -> Vec3:
            return link.vector(vector).normalized() * vector.length

        gravity = character.gravity * character.scale
        move = turned(character.move.replace(y=0) if gravity else character.move)
        velocity, momentum = turned(character.velocity), turned(character.momentum)
        if gravity and not keeps_upright(link):
            # Walking is level, so what has been turned up or down goes on as a throw.
            velocity += UP * (move.y * character.speed * character.scale / max(move.length, 1) + momentum.y)
            move, momentum = move.replace(y=0), momentum.replace(y=0)
            # Past the plane it has fallen by the wrong side's gravity. Or each bounce between floors would be higher.
            speed = velocity.dot(out)
            wanted = math.sqrt(max(speed * speed - 2 * gravity * depth * (link.normal.y + out.y), 0))
            has_way_back = leads_back(portal_links(self._colliders.world), link)
            if out.y > _FLOOR and not (link.normal.y > _FLOOR and has_way_back):  # or it could never get out
                half_height = (capsule.b[1] - capsule.a[1]) / 2 + capsule.radius
                wanted = max(wanted, math.sqrt(2 * gravity * half_height * _CLEARANCE) / out.y)
            velocity += out * (wanted - speed) * (speed > 0 or out.y > _FLOOR)
        character.move, character.velocity, character.momentum = move, velocity * factor, momentum * factor

    def _put(self, link: Link, arrival: Vec3, factor: float) -> None:
        """Move its entity, so that its centre is at `arrival`."""
        colliders, record = self._colliders, self._record
        transform, origin = record[Transform], record[Transform].world_position
        placed = capsule_of(colliders, record.row)
        moved = arrival + (origin - middle(placed)) * factor - origin
        parent = parent_transform(record)
        transform.teleport(transform.position + (moved if parent is None else unplaced(parent.world_matrix[:3], moved)))
        if factor != 1:
            transform.scale *= factor
        transform.rotate(shortest_turn(heading(link, transform.forward) - maths.aim(transform.forward).y))
        colliders.update()
        # What it touches counts from here on, and not along the jump.
        record[Collider].start, record[Collider].start_teleports = transform.world_position, teleports(record)
        colliders.touch()
        capsule = capsule_of(colliders, record.row)
        self._walker.capsule = Capsule(capsule.a, capsule.b, capsule.radius - SKIN)

    def _stand_up(self) -> None:
        """Make room for the head and feet of a character that has come out lying down, and is upright now."""
        walker, centre = self._walker, middle(self._walker.capsule)
        ball, half = Capsule(centre, centre, walker.capsule.radius), centre.y - walker.capsule.a[1]
        for way in (-1.0, 1.0):
            if bump := walker.surroundings.cast(ball, UP * (way * half)):
                walker.capsule = walker.capsule.moved(UP, -way * half * (1 - bump.time))
                return
