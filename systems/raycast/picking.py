"""From a place in the window to a thing in the world."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tain.components.camera import Camera
from tain.components.transform import Transform
from tain.core.arguments import checked, to_numbers
from tain.core.entity import EntityLike
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.control.cameras import wants_mouse
from tain.systems.portals.links import portal_links
from tain.systems.portals.segments import first_crossing
from tain.systems.raycast.rays import Hit, Ignored, family, follow
from tain.systems.views.camera import active_cameras, default_camera, projection


class Ray(NamedTuple):
    """A point and a direction of length 1, as `raycast` takes them: `raycast(world, *ray)`."""

    origin: Vec3
    direction: Vec3


def mouse_ray(world: World, at: Iterable[float] | None = None, *, camera: EntityLike | None = None) -> Ray:
    """The ray from the camera through the pointer, or through `at`, in window points from the top left.

    While a game camera has captured the mouse, it goes through the middle of the picture. `camera` is by default the
    one whose picture is on top there.
    """
    return _sight(world, at, camera)[0]


def pick(
    world: World,
    at: Iterable[float] | None = None,
    *,
    camera: EntityLike | None = None,
    bounces: int | None = None,
    ignore: Ignored = None,
) -> Hit | None:
    """What is seen along `mouse_ray`, so that pointing at a thing's reflection picks the thing.

    It follows as many mirrors and portals as the camera draws, or `bounces`. One that shows only sky is picked itself.
    """
    (origin, direction), lens, forward = _sight(world, at, camera)
    metres = 1 / direction.dot(forward)  # along the ray, for each metre of depth
    near = origin + direction * (lens.near * metres)
    if lens.ortho_height or first_crossing(portal_links(world).values(), origin, near) is None:
        origin = near  # a portal is seen even where it is nearer than that
    bounces = lens.bounces if bounces is None else bounces
    hits, _ = follow(world, origin, direction, bounces, math.inf, family(world, ignore), family(world, lens.hides))
    return hits[-1] if hits and hits[0].distance <= (lens.far - lens.near) * metres else None


def _sight(world: World, at: Iterable[float] | None, camera: EntityLike | None) -> tuple[Ray, Camera, Vec3]:
    """The ray through a place, the camera that it comes from, and the way that camera faces."""
    width, height = (max(side, 1) for side in world.input.window_size)
    x, y = world.input.mouse if at is None else checked("at", to_numbers, at, "x", "y")
    x, y, captured = x / width, y / height, at is None and wants_mouse(world)
    cameras = active_cameras(world) if camera is None else [(world.entity(camera), world.get(camera, Camera))]
    if cameras:
        under = [] if captured else [each for each in cameras if _covers(each[1], x, y)]
        entity, lens = under[-1] if under else cameras[0]
        transform = world.get(entity, Transform)
    else:
        lens, transform = default_camera(world, width / height)
    left, top, wide, high = lens.viewport
    x, y = (0.0, 0.0) if captured else (2 * (x - left) / wide - 1, 1 - 2 * (y - top) / high)
    near = np.linalg.solve(projection(lens, wide * width / (high * height)), (x, y, -1, 1))
    right, up, back = (near[:3] / near[3]).tolist()
    eye, forward = transform.world_position, transform.forward
    level = forward.cross(transform.up).normalized()
    aside = level * right + level.cross(forward) * up
    ray = Ray(eye + aside, forward) if lens.ortho_height else Ray(eye, (aside - forward * back).normalized())
    return ray, lens, forward


def _covers(camera: Camera, x: float, y: float) -> bool:
    left, top, width, height = camera.viewport
    return left <= x < left + width and top <= y < top + height
