"""A stealth game: slip past the guards of a museum, who see you in mirrors, and steal the glass teapot.

The mouse looks around, and the bottom of the screen says what the keys do. A gamepad works too.
"""

import math

from tain import Mirror, Transform, Vec3, World

import figures
import guards
import pages
import pool
import score
import story
import thief


def setup(world: World) -> None:
    story.nightfall(world)
    pool.build(world, mirror=(-7, -4.6), turn=91)
    world.remove("floor", Mirror)  # too little of it shows from here to be worth its views
    guards.post(world, (-5, -5.5), (-7, -4.6), reach=4.6)
    world.get("teapot", Transform).rotation = (0, 90, 0)
    figures.dress_thief(world, world.spawn(Transform((0.1, 0, 1.8), (0, -28, 0)), name="thief"))
    figures.reach_out(world, "thief")
    world.spawn(thief.lens(fov=54, shift=(-0.08, 0)), score.TIPTOE, name="view")
    update(world, 0)
    pages.title(world)


def update(world: World, dt: float) -> None:
    """Sway the camera slowly round the teapot."""
    angle, view = math.radians(90 + 2.5 * math.sin(world.time / 5)), world.get("view", Transform)
    view.position = Vec3(4.7 * math.sin(angle), 1, 0.3 + 4.7 * math.cos(angle))
    view.look_at = (0, 1.3, 0.3)
