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
from tain.systems.collision.bodies import bodies_of
from tain.systems.collision.roster import CHARACTER
from tain.systems.collision.shapes import Capsule
from tain.systems.collision.walker import Surroundings

_LEAST_ROOM = 0.2  # metres kept between a follow camera and a wall
_BACKING_TIME = 0.25  # about how many seconds it takes to back away again once a wall has gone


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
    trail = (rig.trail + (rig.last_eyes or eyes) - eyes) * (math.exp(-dt / rig.lag) if rig.lag else 0)
    rig.trail, rig.last_eyes = trail if trail.length > 1e-5 else Vec3(), eyes
    boom = rig.trail + rig.boom()
    eased = 1 - (1 - rig.clear) * math.exp(-dt / _BACKING_TIME)
    rig.clear = min(_clear_share(world, record[Camera], target, eyes, boom), eased if eased < 1 - 1e-5 else 1)
    record[Transform].position = eyes + boom * rig.clear
    record[Transform].rotation = (rig.pitch, rig.yaw, 0)


def _clear_share(world: World, camera: Camera, target: Record, eyes: Vec3, boom: Vec3) -> float:
    """How much of the way from the target's eyes to the camera is free of walls."""
    if not world.having(Collider):
        return 1.0
    bodies = bodies_of(world)
    surroundings = Surroundings(bodies, bodies.find(target.entity))
    surroundings.passing = set(np.flatnonzero(bodies.kind == CHARACTER).tolist())
    bump = surroundings.cast(Capsule(eyes, eyes, max(_LEAST_ROOM, 2 * camera.near)), boom)
    return 1.0 if bump is None else bump.time


def plugin(world: World) -> None:
    """Run the first-person and follow cameras."""
    world.add_system(look_around)
    world.add_system(place_cameras, "builtin")
