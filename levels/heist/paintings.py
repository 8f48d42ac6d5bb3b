"""The collection. Each picture is painted in layers, where x runs to the right and y down, both from 0 to 1."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tain import Color, Material, Mesh, patterns

Field = NDArray[np.float64]

SIDE = 256
Y, X = (np.mgrid[:SIDE, :SIDE] + 0.5) / SIDE
CLOUD, BRUSH = patterns.noise(SIDE, 4, 0.5, 1), patterns.noise(SIDE, 22, 0.6, 2, stretch=4)


class Canvas:
    def __init__(self, top: str, bottom: str) -> None:
        self.pixels = np.zeros((SIDE, SIDE, 3)) + Color.of(top)
        self.wash(bottom, Y)

    def wash(self, color: str, share: Field) -> None:
        self.pixels -= (self.pixels - Color.of(color)) * share.clip(0, 1)[..., None]

    def fill(self, color: str, inside: Field, soft: float = 0.006) -> None:
        """Paint where `inside` is above 0."""
        self.wash(color, 0.5 + inside / soft)


def oval(x: float, y: float, wide: float, high: float | None = None) -> Field:
    return np.asarray(wide * (1 - np.hypot((X - x) / wide, (Y - y) / (high or wide))))


def starry_night() -> Canvas:
    canvas = Canvas("#14266e", "#3f7cc4")
    for x, y, size in ((0.42, 0.36, 0.3), (0.7, 0.5, 0.17)):
        turn = np.arctan2(Y - y, X - x) + 55 * np.hypot(X - x, Y - y) + 0.6 * BRUSH
        canvas.wash("#bfe0ee", np.sin(turn).clip(0) * (12 * oval(x, y, size, 0.7 * size)).clip(0, 0.8))
    for x, y, size in (
        (0.84, 0.17, 0.08),
        (0.12, 0.12, 0.04),
        (0.35, 0.08, 0.03),
        (0.6, 0.14, 0.035),
        (0.3, 0.6, 0.04),
    ):
        canvas.fill("#ffdf5a", oval(x, y, size) + 0.005 * BRUSH, size)
    canvas.fill("#16224a", Y - 0.8 + 0.1 * X - 0.03 * np.sin(9 * X))
    canvas.fill("#0b1c1a", 0.14 * (Y - 0.2) - abs(X - 0.17 - 0.012 * np.sin(30 * Y)))
    return canvas


def sunset() -> Canvas:
    canvas = Canvas("#5a4a9a", "#ff7a2a")
    canvas.wash("#ffd070", 1 - 2.2 * np.hypot(X - 0.62, 1.6 * (Y - 0.55)) + 0.1 * BRUSH)
    canvas.fill("#fff4c8", oval(0.62, 0.5, 0.07))
    canvas.fill("#23507a", Y - 0.62)
    canvas.wash("#ffb84a", (Y > 0.62) * (1 - 6 * abs(X - 0.62) + 0.35 * BRUSH))
    canvas.fill("#fbe8cc", np.minimum(0.5 * (Y - 0.36) - abs(X - 0.3) * 1.6, 0.68 - Y))
    canvas.fill("#2a1420", np.minimum(oval(0.3, 0.69, 0.13, 0.06), Y - 0.69))
    return canvas


def girl_with_a_pearl() -> Canvas:
    canvas = Canvas("#1c2420", "#0e1210")
    canvas.fill("#d8b64a", oval(0.7, 0.48, 0.06, 0.27))
    canvas.fill("#a8782c", oval(0.56, 1.02, 0.34, 0.33))
    canvas.fill("#f6efdc", oval(0.5, 0.69, 0.12, 0.04))
    canvas.fill("#2c5cc0", oval(0.5, 0.33, 0.2, 0.19))
    canvas.fill("#f2c9a0", np.minimum(oval(0.45, 0.46, 0.155, 0.2), Y - 0.32 - 0.3 * (X - 0.4)))
    for x in (0.365, 0.48):
        canvas.fill("#3a2418", oval(x, 0.44, 0.02, 0.014))
    canvas.fill("#c03a34", oval(0.42, 0.57, 0.035, 0.014))
    canvas.fill("#ffffff", oval(0.6, 0.585, 0.022))
    return canvas


def red_mountain() -> Canvas:
    canvas = Canvas("#1f4f96", "#cfe4e0")
    canvas.fill("#f6f0dc", BRUSH - 1.0, 0.3)
    slope = Y - 0.2 - 0.95 * (abs(X - 0.6) - 0.03).clip(0) ** 0.85
    canvas.fill("#c4472a", slope)
    canvas.fill("#fff8e8", np.minimum(slope, 0.33 - Y + 0.035 * np.sin(90 * X)))
    canvas.fill("#1d4a3c", Y - 0.8 + 0.03 * CLOUD, 0.1)
    return canvas


def composition() -> Canvas:
    canvas = Canvas("#f2ecdc", "#e6dfcc")
    canvas.fill("#dc2a1e", np.minimum(X - 0.3, 0.66 - Y))
    canvas.fill("#1f48a8", np.minimum(0.3 - X, Y - 0.66))
    canvas.fill("#f8d020", np.minimum(X - 0.84, Y - 0.83))
    lines = (
        abs(X - 0.3),
        abs(Y - 0.66),
        abs(Y - 0.28) + (X > 0.3),
        abs(X - 0.84) + (Y < 0.66),
        abs(Y - 0.83) + (X < 0.84),
    )
    canvas.fill("#141414", 0.016 - np.min(lines, 0))
    return canvas


def sunflowers() -> Canvas:
    canvas = Canvas("#7fb8a8", "#a8ccb0")
    canvas.fill("#c88a2a", Y - 0.82)
    canvas.fill("#4a7030", oval(0.5, 0.5, 0.2, 0.14) + 0.02 * BRUSH)
    canvas.fill("#f0dc9a", oval(0.5, 0.77, 0.15, 0.17))
    for x, y in ((0.5, 0.17), (0.27, 0.28), (0.72, 0.3), (0.47, 0.38), (0.24, 0.53), (0.7, 0.53)):
        canvas.fill("#ffbc1a", oval(x, y, 0.105) + 0.02 * np.sin(13 * np.arctan2(Y - y, X - x)))
        canvas.fill("#74401a", oval(x, y, 0.05))
    return canvas


def water_lilies() -> Canvas:
    canvas = Canvas("#2a6a6a", "#5a6ab8")
    canvas.wash("#b8a8e0", 0.3 + 0.3 * CLOUD)
    for x, y in np.random.default_rng(3).uniform(0.08, 0.92, (16, 2)):
        canvas.fill("#4f9a58", oval(x, y, 0.06 + 0.07 * y, 0.02 + 0.025 * y) + 0.008 * BRUSH, 0.02)
        canvas.fill("#ffc0d4", oval(x + 0.02, y - 0.015, 0.028 * y + 0.006, 0.02 * y + 0.004), 0.012)
    return canvas


def circles() -> Canvas:
    canvas = Canvas("#16141e", "#262038")
    colors = "#3a58c8", "#101018", "#e8506a", "#f8c838", "#58c0a8", "#f08a3a", "#c8a8e8", "#f2ecdc"
    places = (0.4, 0.38, 0.28), (0.42, 0.4, 0.17), (0.64, 0.56, 0.15), (0.26, 0.72, 0.1), (0.76, 0.7, 0.11)
    for color, place in zip(colors, (*places, (0.8, 0.2, 0.06), (0.5, 0.84, 0.05), (0.54, 0.48, 0.04)), strict=True):
        canvas.wash(color, (oval(*place) / 0.006).clip(0, 0.85))
    return canvas


WORKS: tuple[Callable[[], Canvas], ...] = (
    *(starry_night, girl_with_a_pearl, sunset, sunflowers, red_mountain, composition, water_lilies, circles),
)
VARNISH = ((1 + 0.035 * BRUSH) * (1.05 - 0.5 * np.hypot(X - 0.5, Y - 0.3) ** 2))[..., None]
OILS = Material(texture=(np.hstack([work().pixels * VARNISH for work in WORKS])).clip(0, 1), unlit=True)


def painting(number: int, width: float, height: float) -> Mesh:
    """A quad with the middle of one of the works on it, for the material `OILS`."""
    quad, shown = Mesh.quad(width, height), 0.98 * np.array([width, height]) / max(width, height)
    uvs = 0.5 + (np.asarray(quad.uvs) - 0.5) * shown
    return Mesh(quad.vertices, quad.triangles, uvs=(uvs + np.array([number % len(WORKS), 0])) / (len(WORKS), 1))
