"""Pieces that the reference scenes share."""

from itertools import cycle

from tain import Camera, Environment, Material, Mesh, Parent, Transform

PALETTE = ["#e6194b", "#3cb44b", "#ffe119", "#4363d8", "#f58231", "#911eb4", "#42d4f4", "#f032e6", "#bfef45"]
FACES = [
    ((0, 0, 1), (0, 0, 0)),
    ((1, 0, 0), (0, 90, 0)),
    ((0, 0, -1), (0, 180, 0)),
    ((-1, 0, 0), (0, 270, 0)),
    ((0, 1, 0), (-90, 0, 0)),
    ((0, -1, 0), (90, 0, 0)),
]


def flat(color, **more):
    return Material(color=color, unlit=True, **more)


def view(world, eye, target, **camera):
    world.spawn(Camera(**camera), Transform(position=eye, look_at=target), name="camera")
    world.spawn(Environment(background="#28405c", ambient=0.15), name="environment")


def die(world, transform, *more):
    """A unit cube with a colour to each face, so that a wrong handedness or culling shows."""
    body = world.spawn(transform, *more)
    for (normal, rotation), color in zip(FACES, PALETTE, strict=False):
        position = tuple(0.5 * n for n in normal)
        world.spawn(Mesh.quad(1, 1), flat(color), Transform(position=position, rotation=rotation), Parent(body))
    return body


def tiled_room(world, size, center, tiles=4):
    """A cube seen from inside, each wall a patchwork."""
    colors, tile = cycle(PALETTE), size / tiles
    for normal, rotation in FACES:
        position = tuple(c - size / 2 * n for c, n in zip(center, normal, strict=False))
        wall = world.spawn(Transform(position=position, rotation=rotation))
        for row in range(tiles):
            for column in range(tiles):
                at = ((column + 0.5) * tile - size / 2, (row + 0.5) * tile - size / 2, 0)
                world.spawn(Mesh.quad(tile, tile), flat(next(colors)), Transform(position=at), Parent(wall))
