"""A camera that is no part of the world."""

from __future__ import annotations

import math
from copy import copy

from tain.components.camera import Camera
from tain.core import maths
from tain.core.vector import Vec3
from tain.inspector.viewport import Viewport
from tain.systems.control.controls import pan_shift
from tain.systems.views.plan import PlacedCamera

_DEGREES_PER_POINT = 0.25
_ZOOM = 0.85  # of the distance, for each notch of the wheel
_NEAREST, _FURTHEST = 0.05, 1e5  # metres to the pivot


class FreeCamera:
    """It starts with the view that is shown, and looks at a pivot `distance` ahead, which sets its pace."""

    def __init__(self, viewport: Viewport, distance: float) -> None:
        self._camera: Camera = copy(viewport.shot.camera)
        self._camera.viewport, self._camera.shift = (0, 0, 1, 1), (0, 0)
        self.eye, self.distance = viewport.eye, min(max(distance, _NEAREST), _FURTHEST)
        self._pitch, self._yaw, _ = maths.aim(-viewport.placement[:3, 2])
        self._least_far = self._camera.far

    @property
    def placed(self) -> PlacedCamera:
        """What to draw with."""
        camera = self._camera
        camera.far = max(self._least_far, 20 * self.distance)
        camera.near = min(0.1, self.distance / 20, camera.far / 2)
        return PlacedCamera(None, camera, maths.compose(self.eye, self._rotation, (1, 1, 1)))

    @property
    def _rotation(self) -> maths.Quaternion:
        return maths.from_euler((self._pitch, self._yaw, 0))

    @property
    def _ahead(self) -> Vec3:
        return -maths.axes(self._rotation)[2]

    def look(self, right: float, down: float) -> None:
        """Turn on the spot, by a drag of so many points."""
        self._yaw -= right * _DEGREES_PER_POINT
        self._pitch = min(max(self._pitch - down * _DEGREES_PER_POINT, -90), 90)

    def orbit(self, right: float, down: float) -> None:
        """Circle the pivot."""
        pivot = self.eye + self._ahead * self.distance
        self.look(right, down)
        self.eye = pivot - self._ahead * self.distance

    def pan(self, right: float, down: float) -> None:
        """Slide, so that the pivot follows a drag of these shares of the picture's height."""
        self.eye += pan_shift(self._camera, self._rotation, self.distance, right, down)

    def zoom(self, notches: float) -> None:
        """Go toward the pivot."""
        distance = min(max(self.distance * _ZOOM**notches, _NEAREST), _FURTHEST)
        if self._camera.ortho_height:
            self._camera.ortho_height *= distance / self.distance
        else:
            self.eye += self._ahead * (self.distance - distance)
        self.distance = distance

    def fly(self, right: float, up: float, ahead: float) -> None:
        """Move for so many seconds each way."""
        way = maths.axes(self._rotation)[0] * right + Vec3(0, up, 0) + self._ahead * ahead
        self.eye += way * max(self.distance * 0.8, 1.0)

    def show(self, centre: Vec3, radius: float) -> None:
        """Go to where a ball is in full view, without turning."""
        fitting = 1.6 * radius / math.sin(math.radians(self._camera.fov / 2))
        self.distance = min(max(fitting, _NEAREST), _FURTHEST)
        self.eye = centre - self._ahead * self.distance
        if self._camera.ortho_height:
            self._camera.ortho_height = 3.2 * radius
