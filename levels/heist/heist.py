"""A stealth game: slip past the guards of a museum, who see you in mirrors, and steal the glass teapot.

The mouse looks around, and the bottom of the screen says what the keys do. A gamepad works too.
"""

import math

from tain import Transform, Vec3, World

import figures
import guards
import pages
import pool
import score
import story
import thief


def setup(world: World) -> None:
    story.nightfall(world)
    pool.build(world)
    figures.dress_thief(world, world.spawn(Transform((0.1, 0, 1.9), (0, 20, 0)), name="thief"))
    world.spawn(thief.lens(fov=42, shift=(-0.12, 0.1)), score.TIPTOE, name="view")
    drift(world)
    pages.title(world)


def update(world: World, dt: float) -> None:
    guards.patrol(world, dt)
    drift(world)


def drift(world: World) -> None:
    """Sway the camera slowly round the teapot."""
    angle, view = math.radians(32 + 6 * math.sin(world.time / 6)), world.get("view", Transform)
    view.position = Vec3(7.6 * math.sin(angle), 1.9, 7.6 * math.cos(angle))
    view.look_at = (0, 1.2, 0)
