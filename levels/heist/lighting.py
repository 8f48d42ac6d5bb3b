"""The museum's light, worked out once for all that stands still. So dozens of lamps cost nothing in a frame."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tain import Color, Mesh, Vec3

from palette import MOONLIGHT

Array = NDArray[np.floating[Any]]

MOONWARD = Vec3(-4, 2, -1).normalized()  # night.glsl draws the moon there
WINDOW_WIDTH, SILL, WINDOW_TOP = 2.1, 1.3, 5.4
BRIGHTEST = 4  # what white stands for in a light map


class Lamp(NamedTuple):
    """Shines all round, or in a soft cone `toward` a point."""

    at: Vec3
    color: str
    power: float
    toward: Vec3 | None = None
    cone: float = 0.7  # the cosine of the angle at which it has faded out


@dataclass
class Light:
    """The lamps, the windows in the west wall, and the boxes that shade the floor, each as two corners."""

    west: float
    lamps: list[Lamp] = field(default_factory=list)
    windows: list[float] = field(default_factory=list)
    boxes: list[tuple[Vec3, Vec3]] = field(default_factory=list)

    def at(self, points: Array, normals: Array) -> Array:
        """The linear light on some points, shaped (n, 3) as they are."""
        x, y, z = points.T.astype(np.float32, order="C")
        nx, ny, nz = normals.T.astype(np.float32, order="C")
        skyward = 0.3 * ny - 0.35 * nx + 0.15 * nz
        total = np.outer(_linear("#4c58b4"), 0.24 + 0.36 * skyward)
        below_the_vault = _ramp(y, 9, 3.5)
        for (ax, ay, az), color, power, toward, cone in self.lamps:
            dx, dy, dz = ax - x, ay - y, az - z
            squared = dx * dx + dy * dy + dz * dz + 1e-6
            nearness = 1 / np.sqrt(squared)
            share = power * (0.08 + 0.92 * (dx * nx + dy * ny + dz * nz) * nearness).clip(0) / (squared + 0.6)
            if toward is not None:
                bx, by, bz = (Vec3(ax, ay, az) - toward).normalized()
                share *= _ramp((dx * bx + dy * by + dz * bz) * nearness, cone, 0.4 * cone + 0.6)
            total += np.outer(_linear(color), share * below_the_vault)
        facing = (nx * MOONWARD.x + ny * MOONWARD.y + nz * MOONWARD.z).clip(0)
        total += np.outer(_linear(MOONLIGHT), 5 * facing * self._moon(x, y, z))
        return np.asarray(total.T * (0.55 + 0.45 * _ramp(y + 2 * ny.clip(0), 0, 0.9))[:, None])

    def on_floor(self, points: Array) -> Array:
        """The same, and darker at the foot of whatever stands there."""
        light = self.at(points, np.tile((0, 1, 0), (len(points), 1)))
        x, _, z = points.T
        for low, high in self.boxes:
            gap = np.hypot(np.maximum(low.x - x, x - high.x).clip(0), np.maximum(low.z - z, z - high.z).clip(0))
            light *= (1 - 0.7 / (1 + 9 * gap * gap))[:, None]
        return light

    def baked(self, mesh: Mesh, color: str) -> Mesh:
        """A mesh that has normals, in a colour and in this light."""
        light = self.at(mesh.vertices, np.asarray(mesh.normals)) * _linear(color)
        return Mesh(mesh.vertices, mesh.triangles, colors=_encoded(1 - np.exp(-1.25 * light)))

    def _moon(self, x: Array, y: Array, z: Array) -> Array:
        """Follows the moonlight back to the west wall, to see whether it came through a pane."""
        way = (self.west - x) / MOONWARD.x
        height, along, blur = y + way * MOONWARD.y, z + way * MOONWARD.z, 0.04 + 0.008 * way
        aside = np.min([np.abs(along - middle) for middle in self.windows] or [99 + along], 0)
        inside = WINDOW_WIDTH / 2 - np.hypot(aside, (height - WINDOW_TOP + WINDOW_WIDTH / 2).clip(0))
        bars = np.minimum(np.abs(aside - WINDOW_WIDTH / 6), np.abs((height - SILL + 0.375) % 0.75 - 0.375)) - 0.035
        share = _ramp(np.minimum(np.minimum(inside, height - SILL), bars) / blur, -1, 1) * (way > 0.3)
        lit = np.flatnonzero(share)
        start = np.stack([x[lit], y[lit], z[lit]], 1) + np.multiply(MOONWARD, 0.4)
        for low, high in self.boxes:
            first, second = np.subtract(low, start) / MOONWARD, np.subtract(high, start) / MOONWARD
            crossed = np.maximum(first, second).min(1) - np.minimum(first, second).max(1).clip(0)
            share[lit] *= _ramp(crossed, 0.15, -0.05)
        return np.asarray(share)


def light_map(light: Array) -> NDArray[np.uint8]:
    return np.rint(255 * _encoded(light / BRIGHTEST)).astype(np.uint8)


def _linear(color: str) -> Array:
    return np.array(Color.of(color).linear, np.float32)


def _encoded(light: Array) -> Array:
    return np.asarray((1.055 * light.clip(0, 1) ** (1 / 2.4) - 0.055).clip(0, 1))


def _ramp(values: Array, start: float, end: float) -> Array:
    share = ((values - start) / (end - start)).clip(0, 1)
    return np.asarray(share * share * (3 - 2 * share))
