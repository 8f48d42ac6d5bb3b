"""First-person and follow cameras: turned by the player as a step begins, and moved to their targets as it ends."""

from __future__ import annotations

from collections.abc import Iterator

from tain.components.camera import Camera
from tain.components.game_cameras import MOST_PITCH, FirstPersonCamera, FollowCamera
from tain.components.transform import Transform
from tain.core.maths import shortest_turn
from tain.core.record import Record
from tain.core.schedule import only_with
from tain.core.world import World
from tain.systems.control.first_person import place_first_person, turn_first_person
from tain.systems.control.follow_camera import place_follower
from tain.systems.interface.layout import shows_menu


def game_cameras(world: World) -> Iterator[tuple[FirstPersonCamera | FollowCamera, Record, Record]]:
    """Each game camera whose target is still there, with its own entity's record and the target's."""
    for kind in (FirstPersonCamera, FollowCamera):
        if world.having(kind):
            for entity, _ in world.query(kind, Camera, Transform):
                record = world.record(entity)
                if world.has(record[kind].target, Transform):
                    yield record[kind], record, world.record(record[kind].target)


def wants_mouse(world: World) -> bool:
    """Whether the window should capture the mouse, because an active camera is turned by it and no menu needs it."""
    turned = any(rig.enabled and rig.mouse_look and record[Camera].active for rig, record, _ in game_cameras(world))
    return turned and not shows_menu(world)


@only_with(FirstPersonCamera, FollowCamera)
def look_around(world: World, dt: float) -> None:
    """Turn the game cameras by the mouse and the right stick, before anything aims by them."""
    keys = world.input
    for rig, record, target in game_cameras(world):
        if not (rig.enabled and record[Camera].active):
            continue
        by_mouse = rig.mouse_look and any(keys.mouse_delta) and not shows_menu(world)
        mouse, stick = rig.sensitivity * by_mouse, rig.stick_speed * dt
        right = keys.mouse_delta[0] * mouse + keys.axis("pad_right_stick_left", "pad_right_stick_right") * stick
        down = keys.mouse_delta[1] * mouse + keys.axis("pad_right_stick_up", "pad_right_stick_down") * stick
        if right or down:
            rig.pitch = min(max(rig.pitch - down, -MOST_PITCH), MOST_PITCH)
            if isinstance(rig, FollowCamera):
                rig.yaw = shortest_turn(rig.yaw - right)
            else:
                target[Transform].rotate(-right)
                turn_first_person(world, rig, record, target)


@only_with(FirstPersonCamera, FollowCamera)
def place_cameras(world: World, dt: float) -> None:
    """Bring the game cameras to where their targets have got."""
    for rig, record, target in game_cameras(world):
        if isinstance(rig, FollowCamera):
            place_follower(world, rig, record, target, dt)
        else:
            place_first_person(world, rig, record, target, dt)


def plugin(world: World) -> None:
    """Run the first-person and follow cameras."""
    world.add_system(look_around)
    world.add_system(place_cameras, "builtin")
