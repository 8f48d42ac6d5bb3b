"""Moves the cameras that have `OrbitControls` or `FlyControls`, once a frame and only when there is input."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from tain.components.camera import Camera
from tain.components.controls import FlyControls, OrbitControls
from tain.components.game_cameras import MOST_PITCH
from tain.components.transform import Transform
from tain.core import maths
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.interface.focus import pointer_over_ui
from tain.systems.interface.layout import shows_menu
from tain.systems.portals.links import portal_links
from tain.systems.portals.segments import first_crossing
from tain.systems.views.camera import active_cameras, default_viewpoint

Controls = TypeVar("Controls", OrbitControls, FlyControls)

ZOOM_PER_NOTCH = 1.12
HURRY = 3
DEFAULT_DISTANCE = 5  # metres to the pivot of a camera that looks away from the origin
_BUTTONS = ("mouse_left", "mouse_middle", "mouse_right")
_ARROWS = ("left", "right", "up", "down")


def orbit_controls(world: World, dt: float) -> None:
    """Turn, zoom and pan each camera that has `OrbitControls`, or the view of a level that has no camera."""
    for controls, transform, camera in _steered(world, OrbitControls):
        _orbit(world, dt, controls, transform, camera or Camera(), set())
    if _is_stirred(world) and not active_cameras(world):
        _orbit_default_camera(world, dt)


def default_camera_gestures(world: World) -> list[str]:
    """What orbits a level that has no camera: all that orbits any other, less what the level reads for itself."""
    used = world.input.used
    drags = ["drag"] if "mouse_left" not in used else ["right drag"] if "mouse_right" not in used else []
    gestures = [*drags, *["arrows"] * used.isdisjoint(_ARROWS), *["wheel"] * ("wheel" not in used)]
    return [] if active_cameras(world) else gestures


def _is_stirred(world: World) -> bool:
    reading = world.input.reading
    return bool(reading.held or reading.released or reading.wheel)


def _orbit_default_camera(world: World, dt: float) -> None:
    """It is no entity, so that the level's own entities and ids are the same whether the player looks around or not."""
    position, look_at = default_viewpoint(world)
    transform = Transform(position, look_at=look_at)
    if _orbit(world, dt, OrbitControls(nearest=0.05, furthest=10), transform, Camera(), world.input.used):
        world.input.viewpoint = (*transform.position, *_pivot(transform))


def _orbit(
    world: World, dt: float, controls: OrbitControls, transform: Transform, camera: Camera, ignored: set[str]
) -> bool:
    """Follow this frame's input, but for the `ignored` keys. Returns whether anything moved."""
    keys = world.input
    right, down = _drag(world, [button for button in _BUTTONS if button not in ignored])
    pans = (right or down) and (keys.held("shift") or keys.held("mouse_middle") or keys.released("mouse_middle"))
    if pans:
        _pan(transform, camera, right / keys.window_size[1], down / keys.window_size[1])
        right = down = 0
    by_arrows = controls.turn_speed * dt if ignored.isdisjoint(_ARROWS) else 0
    turn = keys.axis("left", "right") * by_arrows - right * controls.sensitivity
    rise = keys.axis("down", "up") * by_arrows + down * controls.sensitivity
    notches = 0 if "wheel" in ignored else keys.wheel
    if turn or rise or notches:
        zoom = _circle(transform, controls, turn, rise, ZOOM_PER_NOTCH**-notches)
        if camera.ortho_height:
            camera.ortho_height *= zoom
    return bool(pans or turn or rise or notches)


def fly_controls(world: World, dt: float) -> None:
    """Turn and move each camera that has `FlyControls`."""
    keys = world.input
    for controls, transform, _ in _steered(world, FlyControls):
        right, down = keys.mouse_delta if controls.captures_mouse and not shows_menu(world) else _drag(world)
        turn = keys.axis("right", "left") * controls.turn_speed * dt - right * controls.sensitivity
        tilt = keys.axis("down", "up") * controls.turn_speed * dt - down * controls.sensitivity
        if turn or tilt:
            pitch, yaw, roll = transform.rotation
            transform.rotation = (_within(pitch, pitch + tilt, -MOST_PITCH, MOST_PITCH), yaw + turn, roll)
        side, _up, back = maths.axes(transform.quaternion)
        way = side * keys.axis("a", "d") + back * keys.axis("w", "s") + Vec3(0, keys.axis("q", "e"), 0)
        if any(way):
            _fly(world, transform, way.normalized() * (controls.speed * (HURRY if keys.held("shift") else 1) * dt))


def _fly(world: World, transform: Transform, motion: Vec3) -> None:
    """Move a camera, and take it through a portal that is in its way, unless it hangs from something."""
    start, links = transform.position, portal_links(world).values()
    crossing = first_crossing(links, start, start + motion) if start == transform.world_position else None
    if crossing is None:
        transform.position += motion
    else:
        transform.teleport(crossing.link.point(start + motion))
        pitch, yaw, _ = maths.aim(crossing.link.vector(transform.forward))
        transform.rotation = (min(max(pitch, -MOST_PITCH), MOST_PITCH), yaw, 0)


def flies_by_mouse(world: World) -> bool:
    """Whether some `FlyControls` want the window to capture the mouse."""
    return any(controls.captures_mouse for controls, _, _ in _steered(world, FlyControls)) and not shows_menu(world)


def _steered(world: World, kind: type[Controls]) -> Iterator[tuple[Controls, Transform, Camera | None]]:
    """Everything with these controls, but for cameras that are switched off."""
    for entity, (controls, transform) in world.query(kind, Transform):
        camera = world.try_get(entity, Camera)
        if camera is None or camera.active:
            yield controls, transform, camera


@dataclass
class _Grip:
    world: World
    on_ui: bool = False  # whether the latest press was on a button or panel


def _drag(world: World, buttons: Sequence[str] = _BUTTONS) -> tuple[float, float]:
    """How far the mouse was dragged over the scene in this frame."""
    keys, grip = world.input, world.derived(_Grip)
    if any(map(keys.pressed, _BUTTONS)):
        grip.on_ui = pointer_over_ui(world)
    dragging = any(keys.held(button) or keys.released(button) for button in buttons)
    return keys.mouse_delta if dragging and not grip.on_ui else (0, 0)


def _pivot(transform: Transform) -> Vec3:
    if transform.look_at is not None and transform.look_at != transform.position:
        return transform.look_at
    forward = -maths.axes(transform.quaternion)[2]
    distance = -transform.position.dot(forward)
    return transform.position + forward * (distance if distance > 1e-6 else DEFAULT_DISTANCE)


def _circle(transform: Transform, controls: OrbitControls, turn: float, rise: float, zoom: float) -> float:
    """Move around the pivot. Returns the zoom that the limits allowed."""
    pivot = _pivot(transform)
    offset = transform.position - pivot
    pitch, yaw, _ = maths.aim(-offset)
    elevation = math.radians(_within(-pitch, rise - pitch, controls.lowest, controls.highest))
    bearing = math.radians(yaw + turn)
    distance = _within(offset.length, offset.length * zoom, controls.nearest, controls.furthest)
    level = math.cos(elevation)
    transform.position = (
        pivot + Vec3(math.sin(bearing) * level, math.sin(elevation), math.cos(bearing) * level) * distance
    )
    transform.look_at = pivot
    return distance / offset.length


def pan_shift(camera: Camera, rotation: maths.Quaternion, distance: float, right: float, down: float) -> Vec3:
    """How a camera must move for what lies at this distance to follow a drag, in shares of the picture's height."""
    height = camera.ortho_height or 2 * distance * math.tan(math.radians(camera.fov / 2))
    side, up, _ = maths.axes(rotation)
    return (up * down - side * right) * height


def _pan(transform: Transform, camera: Camera, right: float, down: float) -> None:
    """Slide sideways so that the pivot follows a drag, which is given in shares of the window's height."""
    pivot = _pivot(transform)
    shift = pan_shift(camera, transform.quaternion, pivot.distance(transform.position), right, down)
    transform.position += shift
    transform.look_at = pivot + shift


def _within(now: float, wanted: float, low: float, high: float) -> float:
    """`wanted`, kept between the bounds. What starts outside them does not jump, but can only come closer."""
    return min(max(wanted, min(low, now)), max(high, now))


def plugin(world: World) -> None:
    """Run `OrbitControls` and `FlyControls`."""
    world.add_system(orbit_controls, "frame")
    world.add_system(fly_controls, "frame")
