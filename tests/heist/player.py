"""Someone who plays heist: they may look at the world, but they change it only with keys and the mouse."""

import math
import sys
from pathlib import Path
from unittest.mock import patch

from tain import FollowCamera, Hidden, Text, Transform, Vec3, levels, ui_box
from tain.testing import run_until

FOLDER = Path(levels.__file__).parent / "heist"
with patch.object(sys, "path", [str(FOLDER), *sys.path]):
    import roles
    import score  # noqa: F401


class Player:
    def __init__(self, world):
        self.world = world

    @property
    def job(self):
        """None at the title and the ending."""
        return self.world.single(roles.Job) if self.world.having(roles.Job) else None

    @property
    def position(self):
        return self.place_of("thief")

    @property
    def guard(self):
        """The first who is no sentry."""
        return next(entity for entity, (guard,) in self.world.query(roles.Guard) if not guard.is_sentry)

    @property
    def words(self):
        return " ".join(text.text for _, (text,) in self.world.query(Text))

    def place_of(self, entity):
        return self.world.get(entity, Transform).position

    def reads(self, name):
        return "" if self.world.has(name, Hidden) else self.world.get(name, Text).text

    def until(self, condition, seconds=20):
        run_until(self.world, condition, seconds)

    def wait(self, seconds):
        self.world.run(seconds)

    def press(self, key):
        self.world.input.press(key)

    def release(self, key):
        self.world.input.release(key)

    def swing(self, right, down):
        self.world.input.turn_mouse(right, down)
        self.world.step()

    def tap(self, key):
        self.press(key)
        self.wait(1 / 30)
        self.release(key)
        self.wait(1 / 30)

    def click(self, button):
        menu = "pause_menu" if self.world.paused else "menu"
        self.world.input.move_mouse(*ui_box(self.world, f"{menu}.{button}").center)
        self.tap("mouse_left")

    def face(self, x, z, pitch=-18):
        rig, way = self.world.get("view", FollowCamera), Vec3(x, 0, z) - self.position
        right = rig.yaw - math.degrees(math.atan2(-way.x, -way.z))
        self.swing(((right + 180) % 360 - 180) / rig.sensitivity, (rig.pitch - pitch) / rig.sensitivity)

    def walk(self, *points):
        """From one point to the next, until the room is over."""
        for x, z in points:
            if self.job.state == "sneaking":
                self.face(x, z)
                goal, way = Vec3(x, 0, z), (Vec3(x, 0, z) - self.position).normalized()
                self.press("w")
                self.until(lambda g=goal, w=way: self.job.state != "sneaking" or (g - self.position).dot(w) < 0.1)
        self.release("w")

    def turn_mirror(self):
        assert "turn the mirror" in self.reads("prompt")
        self.tap("e")
        self.wait(0.7)

    def throw(self, x, z, pitch):
        self.face(x, z, pitch)
        self.tap("mouse_left")


def portraits(player):
    player.walk((-3.4, -0.5))
    player.until(lambda: player.place_of(player.guard).z > -3.5)
    player.walk((-1, -6), (3.4, -8), (-4.6, -9), (-4.6, -10))


def mirrors(player):
    player.walk((1.4, 1.4))
    player.turn_mirror()
    player.walk((0, 1.7), (-1.7, 0.6), (-1.4, -1.4))
    player.turn_mirror()
    player.walk((-1.4, -3.6))
    player.turn_mirror()
    player.walk((1.5, -3.2), (1.5, -6.2))
    player.turn_mirror()
    player.walk((0, -7), (-3.6, -8), (4.6, -8), (4.7, -10))


def sculptures(player):
    player.walk((-5.5, 3))
    player.throw(5.5, -7, pitch=-2)
    player.walk((-5.5, -2))
    player.until(lambda: player.place_of(player.guard).x > 1.5)
    player.walk((-5.2, -6), (-3.6, -8), (0, -9), (0, -10))


def doorways(player):
    player.until(lambda: player.place_of(player.guard).x > 0)
    player.walk((0, 1.6))
    player.face(0, -1)
    player.press("w")
    player.until(lambda: player.position.z < -2)
    player.walk((-5, -4), (2.6, -2), (0, -9), (0, -10))


def monitors(player):
    player.walk((-3.1, 1), (-3.1, -4.7))
    player.until(lambda: player.place_of(player.guard).z > -4)
    player.walk((-1.4, -4.4), (0.4, -6.5), (4.9, -5.6), (4, -9), (4, -10))


def pool(player):
    player.walk((5.4, 5.6), (5.7, 1.5))
    player.turn_mirror()
    player.walk((5.4, 5.6), (0, 6))
    player.until(lambda: player.place_of(player.guard).z < -7)
    player.walk((0, 1.8))
    player.tap("e")
    player.walk((0, 5.6), (5.3, 5.6), (5.1, 0), (5.1, -7.5), (0, -10), (-5.4, -10.4), (0, -11), (0, -12))


SOLUTIONS = {each.__name__: each for each in (portraits, mirrors, sculptures, doorways, monitors, pool)}
