"""Small scenes, and ways to measure their pictures."""

import numpy as np

from tain import Camera, Environment, Material, Mesh, Mirror, Transform, new_world

RED, GREEN, BLUE, BLACK, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0), (255, 255, 255)


def flat(color, **more):
    return Material(color, unlit=True, **more)


def stage(eye=(0, 0, 5), target=(0, 0, 0), background="black", ambient=0.0, **camera):
    world = new_world()
    world.spawn(Camera(**camera), Transform(eye, look_at=target), name="camera")
    world.spawn(Environment(background, ambient), name="environment")
    return world


def cube_over_floor(*floor, eye=(0, 3, 7), height=1.0, **settings):
    """A red cube over a black floor, by default a perfect mirror."""
    world = stage(eye, **settings)
    world.spawn(Mesh.plane(10, 10), flat("black"), *(floor or [Mirror()]), name="floor")
    world.spawn(Mesh.cube(), flat("red"), Transform((0, height, 0)), name="cube")
    return world


def middle(picture):
    return tuple(picture[picture.shape[0] // 2, picture.shape[1] // 2].tolist())


def where(picture, color, within=12):
    return (np.abs(picture.astype(int) - color) <= within).all(2)


def count(picture, color, within=12):
    return int(where(picture, color, within).sum())


def differing(a, b, by=8):
    """The share of pixels that differ."""
    return float((np.abs(a.astype(int) - b) > by).any(2).mean())


def linear(value):
    value = np.asarray(value) / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)
