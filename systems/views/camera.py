"""Which cameras draw, and what they see before any subview."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from tain.components.camera import Camera
from tain.components.mesh import Mesh
from tain.components.motion import Bounce, Orbit
from tain.components.transform import Transform
from tain.core import maths
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.spatial.mesh_boxes import local_boxes
from tain.systems.spatial.transforms import hidden_rows, world_matrices
from tain.systems.views.view import Box, Lens

_Optics = tuple[float, float | None, float, float, float, tuple[float, ...]]

_FRAMING_DIRECTION = Vec3(0.45, 0.5, 1).normalized()


def active_cameras(world: World) -> list[tuple[Entity, Camera]]:
    """The cameras that draw, from the bottom of the picture's stack to the top."""
    active = [(entity, camera) for entity, (camera,) in world.query(Camera) if camera.active]
    if len(active) < 2:
        return active
    newest = {camera.viewport: (entity, camera) for entity, camera in active}
    return [newest[viewport] for viewport in sorted(newest, key=lambda box: (-box[2] * box[3], newest[box][0]))]


def viewport_box(camera: Camera, size: tuple[int, int]) -> Box:
    """A camera's part of a picture, in pixels from the bottom left. Neighbouring viewports leave no gap."""
    left, top, width, height = viewport = camera.viewport
    if viewport == (0, 0, 1, 1):
        return 0, 0, *size
    x0, x1 = min(round(left * size[0]), size[0] - 1), round((left + width) * size[0])
    y0, y1 = min(round((1 - top - height) * size[1]), size[1] - 1), round((1 - top) * size[1])
    return x0, y0, max(x1 - x0, 1), max(y1 - y0, 1)


def _optics(camera: Camera, aspect: float) -> _Optics:
    return camera.fov, camera.ortho_height, aspect, *camera.depth_range, camera.shift


def projection(camera: Camera, aspect: float) -> Array:
    """The matrix from a camera's own space to clip space."""
    return _projection(_optics(camera, aspect))


@lru_cache(maxsize=16)
def _projection(optics: _Optics) -> Array:
    fov, height, aspect, near, far, shift = optics
    matrix = (
        maths.orthographic(height * aspect, height, near, far) if height else maths.perspective(fov, aspect, near, far)
    )
    matrix[:2] -= 2 * np.outer(shift, matrix[3])
    matrix.flags.writeable = False
    return matrix


def camera_lens(camera: Camera, placement: Array, size: tuple[int, int], aspect: float) -> Lens:
    """The lens of a camera with this world matrix, whose scale and shear are left out."""
    return _lens(_optics(camera, aspect), placement[:3].tobytes(), size)


@lru_cache(maxsize=16)
def _lens(optics: _Optics, placement: bytes, size: tuple[int, int]) -> Lens:
    lines = np.frombuffer(placement).tolist()
    upward, backward, eye = Vec3(*lines[1::4]), Vec3(*lines[2::4]), Vec3(*lines[3::4])
    _, ortho_height, _, near, far, shift = optics
    back = backward.normalized() if any(backward) else Vec3(0, 0, 1)
    right = upward.cross(back).normalized()
    right = right if any(right) else maths.axes(maths.from_euler(maths.aim(-back)))[0]
    up = back.cross(right)
    project = _projection(optics)
    to_camera = np.array([(*axis, -axis.dot(eye)) for axis in (right, up, back)] + [(0, 0, 0, 1)])
    right, up = right / project.item(0, 0), up / project.item(1, 1)
    off_centre = 2 * (right * shift[0] + up * shift[1])
    ahead, origin = (-back, eye + off_centre) if ortho_height else (off_centre - back, eye)
    rays = np.array([(*right, 0), (*up, 0), (*ahead, 0), (*origin, 1)]).T
    return Lens(project.dot(to_camera), rays, size, near, far, bool(ortho_height))


def default_camera(world: World, aspect: float) -> tuple[Camera, Transform]:
    """A camera that frames the scene, for a level that has none. It holds still through built-in animation."""
    centre, radius = _rough_extent(world)
    half_angle = math.atan(math.tan(math.radians(Camera().fov / 2)) * min(aspect, 1))
    distance = radius / math.sin(half_angle)
    camera = Camera(near=distance / 100, far=distance * 20)
    position, look_at = default_viewpoint(world)
    return camera, Transform(position=centre + position * distance, look_at=centre + look_at * distance)


def default_viewpoint(world: World) -> tuple[Vec3, Vec3]:
    """Where that camera is and what it looks at, from the scene's centre, in units of the distance that frames it."""
    moved = world.input.viewpoint
    return (Vec3(*moved[:3]), Vec3(*moved[3:])) if moved else (_FRAMING_DIRECTION, Vec3())


def _rough_extent(world: World) -> tuple[Vec3, float]:
    """A sphere around what is drawn, in coarse steps so that small movements leave it alone."""
    rows = np.flatnonzero(world.table(Mesh).present[: world.row_count] & ~hidden_rows(world))
    if not len(rows):
        return Vec3(), 2.0
    middles, halves = local_boxes(world).take(rows, 2)
    matrices = world_matrices(world)[..., rows]
    scales = np.sqrt((matrices[:, :3] ** 2).sum(0))
    centres = np.einsum("ijn,jn->in", matrices[:, :3], middles) + matrices[:, 3]
    radii = np.linalg.norm(scales * halves, axis=0)
    orbits, bounces = world.table(Orbit), world.table(Bounce)
    orbiting, lifts = orbits.present[rows], bounces["height"][rows] * bounces.present[rows] / 2
    centres[1] -= bounces["lift"][rows]
    positions = world.table(Transform)["position"][:, rows]
    centres[::2] += orbiting * (orbits["center"][::2, rows] - positions[::2])
    centres[1] += lifts
    radii += orbiting * np.abs(orbits["radius"][rows]) + np.abs(lifts)
    middle = ((centres - radii).min(1) + (centres + radii).max(1)) / 2
    reach = max(float((np.linalg.norm(centres - middle[:, None], axis=0) + radii).max()), 1e-6)
    radius = 2 ** (math.ceil(4 * math.log2(reach * 1.1)) / 4)
    return Vec3(*(np.round(middle / radius * 4) * radius / 4).tolist()), radius
