"""Puts a first-person camera at its target's eyes, on whichever side of a portal those are."""

from __future__ import annotations

import math

from tain.components.game_cameras import MOST_PITCH, FirstPersonCamera
from tain.components.transform import Transform
from tain.core import maths
from tain.core.maths import shortest_turn
from tain.core.record import Record
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.control.camera_gates import Gates, beyond, come_upright, gates_of, take_through
from tain.systems.portals.links import portal_links
from tain.systems.portals.passages import centre_of, passages_of
from tain.systems.portals.segments import first_crossing
from tain.systems.portals.upright import keeps_upright

_SETTLING_TIME = 0.15  # about how many seconds eyes take to get back over a body that a portal has turned


def turn_first_person(world: World, rig: FirstPersonCamera, record: Record, target: Record) -> None:
    """Follow a turn of the head, which takes the eyes through no portal."""
    _place_upright(rig, record, target)
    take_through(rig, record[Transform], gates_of(world, rig))


def place_first_person(world: World, rig: FirstPersonCamera, record: Record, target: Record, dt: float) -> None:
    """Follow the target's step."""
    gates = Gates(world, rig, record, target)
    come_upright(rig, dt)
    if any(rig.lean):
        lean = rig.lean * math.exp(-dt / _SETTLING_TIME)
        rig.lean = lean if lean.length > 1e-5 and not gates.jumped else Vec3()
    if gates.crossed:
        _cross(world, rig, target, gates)
    _place_upright(rig, record, target)
    eyes = record[Transform].position
    links = beyond(gates.links, eyes)
    if links and not links[0].covers(eyes):
        links = []
    portals = portal_links(world).values()
    if portals and not links and (ahead := first_crossing(portals, centre_of(target), eyes)):
        links = [ahead.link]
    gates.finish(links)


def _place_upright(rig: FirstPersonCamera, record: Record, target: Record) -> None:
    rig.place(record[Transform], target)
    if any(rig.lean):
        record[Transform].position += rig.lean


def _cross(world: World, rig: FirstPersonCamera, target: Record, gates: Gates) -> None:
    """Keep the eyes where they were, and looking the same way, while the body comes out upright."""
    neck = rig.eyes(target) - centre_of(target)
    leaning = neck / gates.growth + rig.lean
    for link in gates.crossed:
        leaning = link.vector(leaning)
    lean = leaning - neck - passages_of(world).nudges.get(target.entity, Vec3())
    rig.lean = lean if lean.length > 1e-5 else Vec3()
    body = target[Transform]
    if not all(map(keeps_upright, gates.crossed)):
        pitch, yaw, _ = maths.aim(-maths.turned_axis(gates.last_pose().rotation, 2))
        rig.pitch = min(max(pitch, -MOST_PITCH), MOST_PITCH)
        if abs(pitch) < MOST_PITCH:
            body.rotate(shortest_turn(yaw - maths.aim(body.forward).y))
    elif rig.swing == maths.IDENTITY:
        return
    gates.keep_view(maths.from_euler((rig.pitch, maths.aim(body.forward).y, 0)))
