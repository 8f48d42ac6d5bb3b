"""The picture that the inspector lies over: from points of the window to the world, and back."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.systems.render.frame import Frame
from tain.systems.views.camera import projection
from tain.systems.views.plan import Shot

Point = tuple[float, float]


class Viewport:
    """One camera's picture, just as it was drawn.

    Attributes:
        corner: Its top left, in points.
        size: Its width and height in points.
        matrices: Each row's world matrix as it was drawn, which may be between two steps.
    """

    def __init__(self, frame: Frame, shot: Shot) -> None:
        left, bottom, width, height = shot.box
        self.shot, self.matrices = shot, frame.scene.transforms.matrices
        self.corner: Array = np.array([left, frame.size[1] - bottom - height]) / frame.pixel_ratio
        self.size: Array = np.array([width, height]) / frame.pixel_ratio
        self.projection = projection(shot.camera, width / height)

    @cached_property
    def placement(self) -> Array:
        """The camera's world matrix, without scale."""
        return np.linalg.inv(np.linalg.solve(self.projection, self.shot.lens.matrix))

    @property
    def eye(self) -> Vec3:
        """Where the camera is."""
        return Vec3(*self.placement[:3, 3].tolist())

    def covers(self, point: Point) -> bool:
        """Whether a point of the window is in it."""
        return bool(((self.corner <= point) & (point < self.corner + self.size)).all())

    def ray(self, point: Point) -> tuple[Vec3, Vec3]:
        """The origin and the direction of what is seen at a point, from the near plane on."""
        lens = self.shot.lens
        x, y = (2 * (point - self.corner) / self.size - 1) * (1, -1)
        right, up, ahead, origin = (Vec3(*column) for column in lens.rays[:3].T.tolist())
        aside = right * float(x) + up * float(y)
        start, way = (origin + aside, ahead) if lens.orthographic else (origin, ahead + aside)
        return start + way * lens.near, way

    def on_screen(self, clipped: Array) -> Array:
        """The points of the window for some of clip space, along the last axis."""
        return np.asarray(self.corner + (clipped[..., :2] / clipped[..., 3:] * (1, -1) + 1) * self.size / 2)

    def metres_per_point(self, places: Array) -> Array:
        """How large a point of the window is at each of some places in the world; negative behind the camera."""
        depth = places @ self.shot.lens.matrix[3, :3] + self.shot.lens.matrix[3, 3]
        return np.asarray(2 * depth / (self.projection[1, 1] * self.size[1]))
