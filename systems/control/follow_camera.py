"""Puts a follow camera on its boom behind its target, short of walls and through portals."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from tain.components.camera import Camera
from tain.components.collider import Collider
from tain.components.game_cameras import FollowCamera
from tain.components.transform import Transform
from tain.core import maths
from tain.core.maths import shortest_turn
from tain.core.record import Record
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.collision.colliders import colliders_of
from tain.systems.collision.occlusion import clear_share, share_past
from tain.systems.collision.riding import Pushers
from tain.systems.collision.shapes import Capsule
from tain.systems.collision.surroundings import Surroundings
from tain.systems.control.camera_gates import Gates, beyond, come_upright
from tain.systems.control.threaded_boom import ThreadedBoom, gate_ahead, in_front_of_portals
from tain.systems.portals.links import portal_links
from tain.systems.portals.passages import centre_of
from tain.systems.portals.upright import heading, keeps_upright

_LEAST_ROOM = 0.2  # metres kept between a follow camera and a wall
_BACKING_TIME = 0.25  # about how many seconds it takes to back away again once a wall has gone
_FORESIGHT = (0.15, 0.3, 0.45)  # seconds ahead at which it looks for walls that are about to come between
_MOST_FORESEEN_WAY = 10  # metres
_MOST_FORESEEN_TURN = 60  # degrees; a flick of the mouse does not go on


def place_follower(world: World, rig: FollowCamera, record: Record, target: Record, dt: float) -> None:
    """Follow the target's step."""
    gates, portals = Gates(world, rig, record, target), portal_links(world)
    dt = math.inf if gates.jumped or rig.last_eyes is None else dt
    come_upright(rig, dt)
    _cross(rig, gates)
    eyes, room = rig.eyes(target), max(_LEAST_ROOM, 2 * record[Camera].near) * rig.scale
    if portals:
        eyes = in_front_of_portals([*portals.values(), *gates.links[:1]], centre_of(target), eyes, room)
    travel, turn = eyes - (rig.last_eyes or eyes), 0 if rig.last_yaw is None else shortest_turn(rig.yaw - rig.last_yaw)
    trail = (rig.trail - travel) * (math.exp(-dt / rig.lag) if rig.lag else 0)
    rig.trail, rig.last_eyes, rig.last_yaw = trail if trail.length > 1e-5 else Vec3(), eyes, rig.yaw
    ball, boom = Capsule(eyes, eyes, room), rig.trail + rig.boom()
    clear = 1 - (1 - rig.clear) * math.exp(-dt / _BACKING_TIME)
    clear = clear if clear < 1 - 1e-5 else 1
    surroundings = None
    if world.having(Collider):
        colliders = colliders_of(world)
        surroundings = Surroundings(colliders, colliders.find(target.entity), colliders.scenery)

    links, was_beyond = [], False
    if portals:
        last = eyes if dt == math.inf else gates.last_pose().position
        links = beyond(gates.links, last)
        was_beyond = bool(links)
        links = links or gate_ahead(portals, ball, boom, last)
    if links:
        threaded = ThreadedBoom(links, ball, boom)
        if threaded.bend != maths.IDENTITY:
            rig.swing = maths.multiply(threaded.bend, rig.swing)
        boom, clear = threaded.boom, threaded.clear(surroundings, rig.clear, clear, was_beyond, dt)
    elif surroundings is not None:
        clear = _clear_of_walls(surroundings, rig, ball, travel, turn, clear, dt)
    rig.clear = clear
    record[Transform].position = eyes + boom * clear
    record[Transform].rotation = (rig.pitch, rig.yaw, 0)
    gates.finish(beyond(links, eyes + boom * clear))


def _cross(rig: FollowCamera, gates: Gates) -> None:
    """Take all that it remembers through the portals that its target has gone through."""
    for link in gates.crossed:
        yaw = heading(link, -maths.turned_axis(maths.from_euler((0, rig.yaw, 0)), 2))
        if rig.last_eyes is not None and rig.last_yaw is not None:
            rig.last_eyes, rig.last_yaw = link.point(rig.last_eyes), rig.last_yaw + shortest_turn(yaw - rig.yaw)
        rig.yaw, rig.trail = yaw, link.vector(rig.trail)
    if gates.crossed and not (rig.swing == maths.IDENTITY and all(map(keeps_upright, gates.crossed))):
        gates.keep_view(maths.from_euler((rig.pitch, rig.yaw, 0)))


def _clear_of_walls(
    surroundings: Surroundings, rig: FollowCamera, ball: Capsule, travel: Vec3, turn: float, clear: float, dt: float
) -> float:
    """The share of its boom, up to `clear`, that walls allow it now and are about to."""
    if 0 < dt < math.inf:
        for seconds, share in _foreseen(surroundings, rig, ball, travel, turn, dt):
            if share < clear:  # at a pace that gets it there in time
                clear = min(clear, rig.clear + (share - rig.clear) * min(dt / (seconds - _FORESIGHT[0] / 2), 1))
    return min(clear, clear_share(surroundings, ball, rig.trail + rig.boom()))


def _foreseen(
    surroundings: Surroundings, rig: FollowCamera, ball: Capsule, travel: Vec3, turn: float, dt: float
) -> Iterator[tuple[float, float]]:
    """Times to come, each with the share of the boom that will be clear if all goes on as it did in this step."""
    colliders, pushers = surroundings.colliders, Pushers(surroundings.colliders)
    if travel.length < 1e-6 and not turn and not len(pushers.rows):
        return
    moving = surroundings.passing = set(pushers.rows.tolist())
    way = travel.replace(y=0) * (_FORESIGHT[-1] / dt)  # a jump or a fall soon ends
    way *= _MOST_FORESEEN_WAY / max(way.length, _MOST_FORESEEN_WAY)
    bump = surroundings.cast(ball, way)
    for seconds in _FORESIGHT:
        steps = seconds / dt
        ahead = ball.moved(way, min(seconds / _FORESIGHT[-1], bump.time if bump else 1.0))
        boom = rig.trail + rig.boom(min(max(turn * steps, -_MOST_FORESEEN_TURN), _MOST_FORESEEN_TURN))
        surroundings.passing = moving
        share = clear_share(surroundings, ahead, boom)
        surroundings.passing = set()
        # To see what moves where it will be, the ball goes the other way.
        starts = np.array(ahead.a)[:, None] - pushers.motions * steps
        ends = starts + np.array(boom)[:, None]
        low, high = np.minimum(starts, ends) - ball.radius, np.maximum(starts, ends) + ball.radius
        for place in np.flatnonzero(((low <= pushers.high) & (high >= pushers.low)).all(0)).tolist():
            row, start = pushers.rows.item(place), starts[:, place].tolist()
            if surroundings.stops(row):
                obstacle = colliders.obstacle(row, low[:, place], high[:, place])
                share = share_past(obstacle, surroundings, Capsule(start, start, ball.radius), boom, share)
        yield seconds, share
