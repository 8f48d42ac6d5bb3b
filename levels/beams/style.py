"""The palette and the materials, and a way to make one mesh of many."""

from collections.abc import Iterable

import numpy as np

from tain import Material, Mesh, Transform

LIGHT = {"gold": "#ffc247", "rose": "#ff4f8b", "blue": "#3fc8ff", "green": "#5cf2a0"}
NIGHT, DAYLIGHT, CREAM, MIST = "#14122b", "#ffe2a8", "#fff3dc", "#b9b3d9"

WALL = Material("#c9a9a0", shader="masonry.glsl")
PAVING = Material("#6f6f96", shader="paving.glsl")
TRIM = Material("#f4dfd0")
SLATE = Material("#4b4678")
BRASS, SILVER = "#eab04c", "#c8d8f0"
GLEAM = 0.14  # what `gleaming` gives out by itself, so that things can be told apart in the shade

Part = tuple[Mesh, Transform]


def gleaming(color: str) -> Material:
    return Material(color, emissive=color, emissive_strength=GLEAM)


def shining(color: str, opacity: float = 1) -> Material:
    return Material(color, unlit=True, opacity=opacity, casts_shadow=False)


def haze(color: str, opacity: float, shader: str = "halo.glsl") -> Material:
    """Light that thins out toward the edge of its mesh."""
    return Material(color, unlit=True, opacity=opacity, casts_shadow=False, shader=shader)


def block(x: float, y: float, z: float, size: tuple[float, float, float]) -> Part:
    return Mesh.cube(), Transform((x, y, z), scale=size)


def drum(radius: float, bottom: float, top: float) -> Part:
    return Mesh.cylinder(radius, top - bottom, 8), Transform((0, (bottom + top) / 2, 0), (0, 22.5, 0))


def joined(parts: Iterable[Part]) -> Mesh:
    """One flat-shaded mesh, which is quicker to draw and to aim at than its parts."""
    vertices, triangles, count = [], [], 0
    for mesh, place in parts:
        matrix = place.world_matrix
        vertices.append(mesh.vertices @ matrix[:3, :3].T + matrix[:3, 3])
        triangles.append(mesh.triangles + count)
        count += len(mesh.vertices)
    return Mesh(np.concatenate(vertices), np.concatenate(triangles))
