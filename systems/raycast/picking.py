"""From a place in the window to a thing in the world, and back."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tain.components.camera import Camera
from tain.components.collider import is_selected
from tain.components.layers import SelectionLike, to_selection
from tain.components.transform import Transform
from tain.core.arguments import checked, to_numbers
from tain.core.entity import Entity, EntityLike
from tain.core.rigid import frame_of
from tain.core.vector import Vec3, VecLike, to_vector
from tain.core.world import World
from tain.systems.control.cameras import wants_mouse
from tain.systems.portals.links import portal_links
from tain.systems.portals.segments import first_crossing
from tain.systems.portals.straddling import carried_camera
from tain.systems.raycast.rays import Hit, Ignored, family, follow
from tain.systems.spatial.transforms import world_matrices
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
    only: SelectionLike | None = None,
) -> Hit | None:
    """What is seen along `mouse_ray`, so that pointing at a thing's reflection picks the thing.

    It follows as many mirrors and portals as the camera draws, or `bounces`. One that shows only sky is picked itself.
    `ignore` and `only` are as for `raycast`.
    """
    (origin, direction), lens, forward = _sight(world, at, camera)
    metres = 1 / direction.dot(forward)  # along the ray, for each metre of depth
    nearest, furthest = lens.depth_range
    near = origin + direction * (nearest * metres)
    if lens.ortho_height or first_crossing(portal_links(world).values(), origin, near) is None:
        origin = near  # a portal is seen even where it is nearer than that
    bounces = lens.bounces if bounces is None else bounces
    hits, _ = follow(
        world, origin, direction, bounces, math.inf, family(world, ignore), only, family(world, lens.hides)
    )
    if hits and only is not None and not is_selected(world.record(hits[-1].entity), to_selection(only)):
        return None  # a mirror with only sky in it
    return hits[-1] if hits and hits[0].distance <= (furthest - nearest) * metres else None


def to_screen(world: World, point: VecLike, *, camera: EntityLike | None = None) -> tuple[float, float] | None:
    """Where a point is in the window, in points from the top left; None if it is behind the camera.

    One that is out of the picture to a side gives a place outside it. `camera` is by default the one with the largest
    viewport.
    """
    place = checked("point", to_vector, point)
    width, height = _window_size(world)
    lens, transform = _cameras(world, camera)[0]
    left, top, wide, high = lens.viewport
    offset, forward = place - transform.world_position, transform.forward
    if offset.dot(forward) <= 0:
        return None
    level = forward.cross(transform.up).normalized()
    seen = offset.dot(level), offset.dot(level.cross(forward)), -offset.dot(forward), 1
    x, y, _, depth = (projection(lens, wide * width / (high * height)) @ seen).tolist()
    return (left + wide * (1 + x / depth) / 2) * width, (top + high * (1 - y / depth) / 2) * height


def _window_size(world: World) -> tuple[float, float]:
    width, height = world.input.window_size
    return max(width, 1), max(height, 1)


def _cameras(world: World, camera: EntityLike | None) -> list[tuple[Camera, Transform]]:
    """The given camera, or else those that draw, from the bottom of the picture's stack to the top."""
    cameras = active_cameras(world) if camera is None else [(world.entity(camera), world.get(camera, Camera))]
    width, height = _window_size(world)
    return [(lens, _viewpoint(world, entity)) for entity, lens in cameras] or [default_camera(world, width / height)]


def _viewpoint(world: World, camera: Entity) -> Transform:
    """Where a camera looks from, which may be beyond a portal that whatever carries it has yet to cross."""
    if links := portal_links(world):
        matrices = world_matrices(world)
        matrix = carried_camera(world, links, camera, matrices)
        if (matrix != matrices[..., world.record(camera).row]).any():
            _, up, back, eye = matrix.T
            beyond = Transform(eye)
            beyond.quaternion = frame_of(np.column_stack([np.cross(up, back), up, back, eye])).rotation
            return beyond
    return world.get(camera, Transform)


def _sight(world: World, at: Iterable[float] | None, camera: EntityLike | None) -> tuple[Ray, Camera, Vec3]:
    """The ray through a place, the camera that it comes from, and the way that camera faces."""
    width, height = _window_size(world)
    x, y = world.input.mouse if at is None else checked("at", to_numbers, at, "x", "y")
    x, y, captured = x / width, y / height, at is None and wants_mouse(world)
    cameras = _cameras(world, camera)
    under = [] if captured else [each for each in cameras if _covers(each[0], x, y)]
    lens, transform = under[-1] if under else cameras[0]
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
