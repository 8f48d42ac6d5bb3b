"""First-person and follow cameras: turned by the player as a step begins, and moved to their targets as it ends."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from tain.components.camera import Camera
from tain.components.collider import Collider, teleports
from tain.components.game_cameras import MOST_PITCH, FirstPersonCamera, FollowCamera
from tain.components.transform import Transform
from tain.core.record import Record
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.collision.colliders import colliders_of
from tain.systems.collision.occlusion import clear_share, share_past
from tain.systems.collision.riding import Pushers, shortest
from tain.systems.collision.shapes import Capsule
from tain.systems.collision.surroundings import Surroundings

_LEAST_ROOM = 0.2  # metres kept between a follow camera and a wall
_BACKING_TIME = 0.25  # about how many seconds it takes to back away again once a wall has gone
_FORESIGHT = (0.15, 0.3, 0.45)  # seconds ahead at which it looks for walls that are about to come between
_MOST_FORESEEN_WAY = 10  # metres
_MOST_FORESEEN_TURN = 60  # degrees; a flick of the mouse does not go on


def game_cameras(world: World) -> Iterator[tuple[FirstPersonCamera | FollowCamera, Record, Record]]:
    """Each game camera whose target is still there, with its own entity's record and the target's."""
    for kind in (FirstPersonCamera, FollowCamera):
        if world.having(kind):
            for entity, _ in world.query(kind, Camera, Transform):
                record = world.record(entity)
                if world.has(record[kind].target, Transform):
                    yield record[kind], record, world.record(record[kind].target)


def wants_mouse(world: World) -> bool:
    """Whether the window should capture the mouse, because an active camera is turned by it."""
    return any(rig.enabled and rig.mouse_look and record[Camera].active for rig, record, _ in game_cameras(world))


def look_around(world: World, dt: float) -> None:
    """Turn the game cameras by the mouse and the right stick, before anything aims by them."""
    keys = world.input
    for rig, record, target in game_cameras(world):
        if not (rig.enabled and record[Camera].active):
            continue
        mouse, stick = rig.sensitivity * rig.mouse_look, rig.stick_speed * dt
        right = keys.mouse_delta[0] * mouse + keys.axis("pad_right_stick_left", "pad_right_stick_right") * stick
        down = keys.mouse_delta[1] * mouse + keys.axis("pad_right_stick_up", "pad_right_stick_down") * stick
        if right or down:
            rig.pitch = min(max(rig.pitch - down, -MOST_PITCH), MOST_PITCH)
            if isinstance(rig, FollowCamera):
                rig.yaw = (rig.yaw - right + 180) % 360 - 180
            else:
                target[Transform].rotate(-right)
                rig.place(record[Transform], target)


def place_cameras(world: World, dt: float) -> None:
    """Bring the game cameras to where their targets have got."""
    for rig, record, target in game_cameras(world):
        transform, jumped = record[Transform], teleports(target) != rig.teleports
        if isinstance(rig, FollowCamera):
            _follow(world, rig, record, target, math.inf if jumped or rig.last_eyes is None else dt)
        else:
            rig.place(transform, target)
        if jumped:
            rig.teleports = teleports(target)
            transform.teleport(transform.position)


def _follow(world: World, rig: FollowCamera, record: Record, target: Record, dt: float) -> None:
    eyes = rig.eyes(target)
    travel, turn = eyes - (rig.last_eyes or eyes), 0 if rig.last_yaw is None else shortest(rig.yaw - rig.last_yaw)
    trail = (rig.trail - travel) * (math.exp(-dt / rig.lag) if rig.lag else 0)
    rig.trail, rig.last_eyes, rig.last_yaw = trail if trail.length > 1e-5 else Vec3(), eyes, rig.yaw
    boom = rig.trail + rig.boom()
    clear = 1 - (1 - rig.clear) * math.exp(-dt / _BACKING_TIME)
    clear = clear if clear < 1 - 1e-5 else 1
    if world.having(Collider):
        colliders = colliders_of(world)
        surroundings = Surroundings(colliders, colliders.find(target.entity), colliders.scenery)
        ball = Capsule(eyes, eyes, max(_LEAST_ROOM, 2 * record[Camera].near))
        if 0 < dt < math.inf:
            for seconds, share in _foreseen(surroundings, rig, ball, travel, turn, dt):
                if share < clear:  # at a pace that gets it there in time
                    clear = min(clear, rig.clear + (share - rig.clear) * min(dt / (seconds - _FORESIGHT[0] / 2), 1))
        clear = min(clear, clear_share(surroundings, ball, boom))
    rig.clear = clear
    record[Transform].position = eyes + boom * rig.clear
    record[Transform].rotation = (rig.pitch, rig.yaw, 0)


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


def plugin(world: World) -> None:
    """Run the first-person and follow cameras."""
    world.add_system(look_around)
    world.add_system(place_cameras, "builtin")
