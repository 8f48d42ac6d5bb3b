"""Small pictures whose pixels are known, for `tain doctor`. Each check says what is wrong with its picture, or None."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tain.assets.text import render_text
from tain.components.camera import Camera
from tain.components.lighting import Environment
from tain.components.material import Material
from tain.components.mesh import Mesh
from tain.components.reflection import Mirror
from tain.components.transform import Transform
from tain.components.ui import Text
from tain.core.maths import Array
from tain.scripts.world import World
from tain.systems.render.renderer import Renderer

SIDE = 64
MIDDLE = SIDE // 2
_TOLERANCE = 3  # of 255
_RED, _GREEN, _BLUE, _GREY = (255, 0, 0), (0, 255, 0), (0, 0, 255), (128, 128, 128)
_HALF_OF_WHITE = (188, 188, 188)  # half of its light, in sRGB


def mirror() -> str | None:
    """Look into a mirror at a red wall behind the camera. Red must show inside the mirror's edge, and only there."""
    world = _stage("#0000ff")
    world.spawn(Mesh.quad(2, 2), Material("#00ff00", unlit=True), Mirror(), Transform(rotation=(0, 0, 45)))
    world.spawn(Mesh.quad(40, 40), Material("#ff0000", unlit=True), Transform((0, 0, 6), (0, 180, 0)))
    pixels = _draw(world)
    beside = pixels[MIDDLE - 16, MIDDLE - 16]  # within the box around the mirror, where only the stencil keeps it out
    return _unlike("a test mirror", pixels[MIDDLE, MIDDLE], _RED) or _unlike("the space beside it", beside, _BLUE)


def srgb() -> str | None:
    """A grey must come out as it went in, from a colour and from a texture, and blending must mix light."""
    patches = {
        "a grey colour": (Material("#808080", unlit=True), _GREY),
        "a grey texture": (Material("white", texture=np.full((4, 4, 3), 128, np.uint8), unlit=True), _GREY),
        "half-clear white over black": (Material("white", opacity=0.5, unlit=True), _HALF_OF_WHITE),
    }
    for name, (material, expected) in patches.items():
        world = _stage("black")
        world.spawn(Mesh.quad(2, 2), material)
        if wrong := _unlike(name, _draw(world)[MIDDLE, MIDDLE], expected):
            return wrong
    return None


def antialiasing() -> str | None:
    """A white edge that nearly stands upright covers a known share of each row, and grey must stay as it is."""
    world = _stage("black")
    world.spawn(Mesh.quad(2, 8), Material("white", unlit=True), Transform(rotation=(0, 0, 3)))
    world.spawn(Mesh.quad(0.5, 8), Material("#808080", unlit=True), Transform((1.75, 0, 0)))
    pixels = _draw(world, samples=4)
    left_half = pixels[:, :MIDDLE, 0]
    on_edge = left_half[(left_half > _TOLERANCE) & (left_half < 255 - _TOLERANCE)]
    if len(on_edge) < SIDE / 3:
        return f"a slanted edge is smoothed in {len(on_edge)} of its {SIDE} rows"
    # Over the rows, the edge crosses its pixels evenly, so on average they hold half of white's light.
    light = float(np.mean(((on_edge / 255 + 0.055) / 1.055) ** 2.4))
    if abs(light - 0.5) > 0.1:
        return f"the pixels on a white edge hold {light:.0%} of its light, not 50%"
    return _unlike("an antialiased grey", pixels[MIDDLE, SIDE - 4], _GREY)


def sky() -> str | None:
    """Look each of the six ways, at a sky whose faces are marked in one corner."""
    ways = {"right": (0, -90), "left": (0, 90), "up": (90, 0), "down": (-90, 0), "ahead": (0, 0), "back": (0, 180)}
    faces = np.zeros((6, 16, 16, 3), np.uint8)
    faces[:] = np.array([_RED, _GREEN, _BLUE, _GREY, (200, 100, 0), (0, 100, 200)])[:, None, None]
    faces[:, :8, :8] = 255
    world, eye = World(), Transform()
    world.spawn(Camera(fov=90), eye, Environment(sky=list(faces)))
    with Renderer((SIDE, SIDE)) as renderer:
        for face, (name, (pitch, yaw)) in zip(faces, ways.items(), strict=True):
            eye.rotation = (pitch, yaw, 0)
            renderer.draw(world)
            shown = renderer.read()[SIDE // 4 :: MIDDLE, SIDE // 4 :: MIDDLE]
            if wrong := _unlike(f"the sky, looking {name},", shown, face[4::8, 4::8].tolist()):
                return wrong
    return None


def text() -> str | None:
    """White letters on black must be as the font gives them, soft edges included."""
    world = _stage("black")
    world.spawn(Text("Fj", size=30, color="white", anchor="center", shadow=False))
    shown, drawn = _inked(_draw(world, side=3 * SIDE)[..., 1]), _inked(render_text("Fj", 30, "white")[..., 3])
    if shown.shape != drawn.shape:
        return "test letters cover {1} x {0} pixels, not {3} x {2}".format(*shown.shape, *drawn.shape)
    error = int(np.abs(shown - drawn).max())
    return f"test letters differ from the font's by up to {error} of 255" if error > 4 * _TOLERANCE else None


def _stage(background: str) -> World:
    """A camera at z = 4 that sees 4 m across."""
    world = World()
    world.spawn(Camera(ortho_height=4), Transform((0, 0, 4)), Environment(background=background))
    return world


def _draw(world: World, samples: int = 1, side: int = SIDE) -> Array:
    with Renderer((side, side), samples) as renderer:
        renderer.draw(world)
        return renderer.read().astype(int)


def _unlike(what: str, shown: Array, expected: Sequence[object]) -> str | None:
    wanted = np.array(expected)
    return (
        None
        if np.allclose(shown, wanted, rtol=0, atol=_TOLERANCE)
        else f"{what} shows {shown.tolist()}, not {wanted.tolist()}"
    )


def _inked(cover: Array) -> Array:
    """The box around all that is more than half covered."""
    rows, columns = np.nonzero(cover > 127)
    box = cover[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] if len(rows) else cover[:0, :0]
    return box.astype(int)
