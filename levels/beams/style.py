"""The palette and the materials, and the shapes that all is built from."""

from functools import partial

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
joined = partial(Mesh.joined, flat=True)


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
