"""How moving colliders carry and push a character."""

from __future__ import annotations

import numpy as np

from tain.components.character import Character
from tain.core import maths
from tain.core.maths import Array, shortest_turn, unplaced
from tain.core.vector import Vec3
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.relations import related
from tain.systems.collision.surroundings import SKIN
from tain.systems.collision.sweep import sweep
from tain.systems.collision.walker import UP, Walker

NO_PARENT = np.eye(3, 4)
_JOLT = 1.0  # metres a second. Ground that more than doubles its speed, and gains this too, has been put elsewhere


class Pushers:
    """The solid colliders that have moved in this step, and the boxes around their paths."""

    def __init__(self, colliders: Colliders) -> None:
        self.colliders = colliders
        self.rows, self.motions = colliders.moving(colliders.scenery)
        self.low = colliders.low.take(self.rows, 1) - np.maximum(self.motions, 0)
        self.high = colliders.high.take(self.rows, 1) - np.minimum(self.motions, 0)

    def going(self, way: Vec3) -> set[int]:
        """Those that have moved more with a direction than against it."""
        return set(self.rows[np.array(way) @ self.motions > 0].tolist())

    def push(self, row: int, walker: Walker, carried: Vec3) -> None:
        """Push a character along by those that ran into it, however fast they went."""
        if not len(self.rows):
            return
        low, high = self.colliders.low[:, row] + carried, self.colliders.high[:, row] + carried
        for place in np.flatnonzero(((self.low <= high[:, None]) & (self.high >= low[:, None])).all(0)).tolist():
            pusher, motion = self.rows.item(place), Vec3(*self.motions[:, place].tolist()) - carried
            if motion.length > SKIN and not related(self.colliders, row, pusher):
                obstacle = self.colliders.obstacle(pusher, low - np.abs(motion), high + np.abs(motion))
                solid = walker.surroundings.remains(obstacle, -motion)
                touch = None if solid is None else sweep(walker.capsule.moved(motion), -motion, solid, SKIN)
                if touch is not None:
                    walker.shove(Vec3(*touch.normal) * (motion.dot(touch.normal) * (1 - touch.time)), pusher)


def frames(ground: Array, above: Array) -> tuple[float, ...]:
    """What a character remembers of the matrices of its ground and its parent."""
    return (*ground.ravel().tolist(), *above.ravel().tolist())


def ride(
    character: Character, walker: Walker, ground: Array, row: int, position: Vec3, above: Array, dt: float
) -> float:
    """Go where the ground has gone since the last step, and note its speed. Returns the degrees that it has turned."""
    if character.frames in ((), frames(ground, above)):
        if character.ride_speed:
            character.momentum, character.ride_speed = Vec3(), 0
        return 0.0
    ground_before, above_before = np.reshape(character.frames, (2, 3, 4))
    on_ground = unplaced(ground_before, _placed(above_before, position) - ground_before[:, 3].tolist())
    # Its parent has carried it already, and may be the ground itself.
    motion = _placed(ground - ground_before, on_ground) - _placed(above - above_before, position)
    walker.shove(motion, row)
    speed, speed_before = motion.length / dt if dt else 0.0, character.ride_speed
    if speed_before < 0 or speed <= 2 * speed_before + _JOLT:
        character.momentum = motion / dt if speed > 1e-6 else Vec3()
    character.ride_speed = speed
    return float(shortest_turn(_yaw(ground) - _yaw(ground_before) - _yaw(above) + _yaw(above_before)))


def coast(character: Character, walker: Walker, pushers: Pushers, dt: float) -> None:
    """Go on through the air as the ground was going when the character left it."""
    momentum = character.momentum
    if not any(momentum):
        return
    # What travels with it has moved already, perhaps right past it. `Pushers` sees to those.
    walker.surroundings.passing = pushers.going(momentum)
    walker.glide(momentum.replace(y=0) * dt)
    if any(abs(bump.normal.y) > 0.5 for bump in walker.slide(UP * (momentum.y * dt))):
        character.momentum = momentum.replace(y=0)
    walker.surroundings.passing = set()


def _placed(matrix: Array, point: Vec3) -> Vec3:
    return Vec3(*(matrix @ (*point, 1)).tolist())


def _yaw(matrix: Array) -> float:
    return maths.aim((-matrix[:, 2]).tolist()).y
