"""Whoever looks: a camera with its frustum, or any other entity with a cone."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tain.components.camera import Camera
from tain.components.transform import Transform
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.raycast.rays import family
from tain.systems.views.camera import camera_lens


@dataclass(frozen=True)
class Watcher:
    """A place and a way to look from it.

    Attributes:
        eye: Where its rays come from.
        forward: The way that it faces.
        angle: Degrees across the cone that it sees.
        body: What its rays pass through until they meet a mirror or a portal.
        camera: If it has one, which limits it to the picture.
        to_clip: That camera's matrix from the world to clip space.
    """

    eye: Vec3
    forward: Vec3
    angle: float
    body: Collection[int]
    camera: Camera | None = None
    to_clip: Array | None = None

    @property
    def source(self) -> Array:
        """The eye as x, y, z, w. That of an orthographic camera is infinitely far behind it."""
        return np.array((*-self.forward, 0.0) if self.camera and self.camera.ortho_height else (*self.eye, 1.0))

    @property
    def bounds(self) -> Array:
        """Planes that all it sees is in front of."""
        if self.to_clip is not None:
            x, y, _, w = self.to_clip
            return np.array([w + x, w - x, w + y, w - y])
        if self.angle >= 180:
            return np.zeros((0, 4))
        half = math.radians(self.angle / 2)
        right = self.forward.cross((0, 1, 0) if abs(self.forward.y) < 0.9 else (1, 0, 0)).normalized()
        sides = right, -right, right.cross(self.forward), self.forward.cross(right)
        normals = [self.forward * math.sin(half) + side * math.cos(half) for side in sides]
        return np.array([(*normal, -normal.dot(self.eye)) for normal in normals])

    def ray_to(self, point: Vec3) -> tuple[Vec3, Vec3] | None:
        """The start and direction of its ray through a point; None if that is out of its view."""
        offset = point - self.eye
        depth, way = offset.dot(self.forward), offset.normalized()
        if not any(way) or way.dot(self.forward) < math.cos(math.radians(self.angle / 2)) - 1e-12:
            return None
        if self.camera is None:
            return self.eye, way
        if depth < self.camera.depth_range[0] or (self.bounds @ (*point, 1.0)).min() < 0:
            return None
        return (point - self.forward * depth, self.forward) if self.camera.ortho_height else (self.eye, way)

    def depths(self, way: Vec3) -> tuple[float, float]:
        """How far along a ray its own view begins and ends."""
        near, far = self.camera.depth_range if self.camera else (0.0, math.inf)
        slant = way.dot(self.forward) if self.camera else 1.0
        return near / slant, far / slant


def watcher_of(world: World, entity: Entity, angle: float, aspect: float | None = None) -> Watcher:
    """An entity as it stands now. A camera's picture has this aspect, or else that of its part of the window."""
    place, camera = world.get(entity, Transform), world.try_get(entity, Camera)
    if camera is None:
        return Watcher(place.world_position, place.forward, angle, {*family(world, entity), *world.lineage(entity)})
    (width, height), (_, _, wide, high) = world.input.window_size, camera.viewport
    lens = camera_lens(camera, place.world_matrix, (1, 1), aspect or wide * max(width, 1) / (high * max(height, 1)))
    return Watcher(place.world_position, place.forward, angle, family(world, camera.hides), camera, lens.matrix)
