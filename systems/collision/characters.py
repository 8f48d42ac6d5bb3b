"""One step of every `Character`: carried, pushed, walking, jumping and falling."""

from __future__ import annotations

import math

import numpy as np

from tain.components.character import Character
from tain.components.collider import Collider
from tain.components.game_cameras import FirstPersonCamera
from tain.components.transform import Parent, Transform
from tain.core import maths
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.collision.bodies import Bodies, bodies_of
from tain.systems.collision.roster import CHARACTER
from tain.systems.collision.shapes import Capsule
from tain.systems.collision.sweep import sweep
from tain.systems.collision.walker import SKIN, UP, Bump, Surroundings, Walker

_JUMP_GRACE = 0.1  # seconds after walking off an edge in which a jump still works
_BRAKING = 8.0  # how quickly a flung character stops, per second
_NO_PARENT = np.eye(3, 4)


def move_characters(world: World, dt: float) -> None:
    """Move every character whose collider is enabled, oldest first."""
    if not world.having(Character):
        return
    bodies = bodies_of(world)
    walking, motions = bodies.kind == CHARACTER, bodies.motions()
    pushers = _Pushers(bodies, np.flatnonzero(motions.any(0) & ~bodies.trigger & ~walking), motions)
    looking = {camera.target for _, (camera,) in world.query(FirstPersonCamera)}
    for body in np.flatnonzero(walking).tolist():
        record, capsule = world.record(bodies.entity(body)), bodies.convex(body)
        character, transform = record[Character], record[Transform]
        assert isinstance(capsule, Capsule)
        walker = Walker(Surroundings(bodies, body), capsule, character.step_height, character.max_slope)
        parent = world.try_get(record[Parent].entity, Transform) if Parent in record else None
        above = _NO_PARENT if parent is None else parent.world_matrix[:3]
        record[Collider].start = transform.world_position  # wherever it was put, it walks only from there

        turn = _ride(bodies, character, walker, transform.position, above)
        pushers.push(body, walker, Vec3(*walker.capsule.a) - capsule.a)
        walker.get_clear()
        ground = _travel(character, walker, dt)

        moved = Vec3(*walker.capsule.a) - capsule.a
        if moved.length > 1e-12:
            bodies.shift(body, moved)
            transform.position += moved if parent is None else _unplaced(above, moved)
        if record.entity not in looking:
            turn += _turn_to_move(character, transform, dt)
        if abs(turn) > 1e-9:
            transform.rotate(turn)
        character.ground = None if ground is None else bodies.entity(ground.body)
        if ground is not None:
            character.rest, character.foothold = transform.position, ground.point.y - walker.feet
            character.frames = _frames(bodies.matrix(ground.body), above)


def _frames(ground: Array, above: Array) -> tuple[float, ...]:
    return (*ground.ravel().tolist(), *above.ravel().tolist())


def _ride(bodies: Bodies, character: Character, walker: Walker, position: Vec3, above: Array) -> float:
    """Go where the ground has gone since the last step. Returns the degrees that it has turned."""
    if character.ground is None:
        return 0.0
    body = bodies.find(character.ground)
    if body is None or position.distance(character.rest) > walker.capsule.radius:  # it has been put elsewhere
        character.ground, character.jump_grace = None, 0
        return 0.0
    ground = bodies.matrix(body)
    if _frames(ground, above) == character.frames:
        return 0.0
    ground_before, above_before = np.reshape(character.frames, (2, 3, 4))
    on_ground = _unplaced(ground_before, _placed(above_before, position) - ground_before[:, 3].tolist())
    # Its parent has carried it already, and may be the ground itself.
    walker.shove(_placed(ground - ground_before, on_ground) - _placed(above - above_before, position), body)
    return _shortest(_yaw(ground) - _yaw(ground_before) - _yaw(above) + _yaw(above_before))


class _Pushers:
    """The solid bodies that have moved in this step, and the boxes around their paths."""

    def __init__(self, bodies: Bodies, moving: Array, motions: Array) -> None:
        self.bodies, self.moving, self.motions = bodies, moving, motions.take(moving, 1)
        self.low = bodies.low.take(moving, 1) - np.maximum(self.motions, 0)
        self.high = bodies.high.take(moving, 1) - np.minimum(self.motions, 0)

    def push(self, body: int, walker: Walker, carried: Vec3) -> None:
        """Push a character along by those that ran into it, however fast they went."""
        if not len(self.moving):
            return
        low, high = self.bodies.low[:, body] + carried, self.bodies.high[:, body] + carried
        for place in np.flatnonzero(((self.low <= high[:, None]) & (self.high >= low[:, None])).all(0)).tolist():
            pusher, motion = self.moving.item(place), Vec3(*self.motions[:, place].tolist()) - carried
            if motion.length > SKIN and not self.bodies.related(body, pusher):
                obstacle = self.bodies.obstacle(pusher, low - np.abs(motion), high + np.abs(motion))
                touch = sweep(walker.capsule.moved(motion), -motion, obstacle, SKIN)
                if touch is not None:
                    walker.shove(Vec3(*touch.normal) * (motion.dot(touch.normal) * (1 - touch.time)), pusher)


def _travel(character: Character, walker: Walker, dt: float) -> Bump | None:
    """Walk, jump or fall. Returns the ground that it ends on."""
    velocity, gravity = character.velocity, character.gravity
    wish = character.move.replace(y=0) if gravity else character.move
    pace = wish * (character.speed / max(wish.length, 1))
    braked = velocity * math.exp(-_BRAKING * dt) if velocity.length > 0.01 else Vec3()
    if not gravity:
        walker.slide((pace + velocity) * dt)
        character.velocity = braked
        return None

    rising, level = velocity.y, (pace + velocity.replace(y=0)) * dt
    if character.jump_wait > 0 and character.jump_grace > 0:
        rising, character.jump_wait = math.sqrt(2 * gravity * character.jump_height), 0
    character.jump_wait = max(character.jump_wait - dt, 0)
    ground = None
    if character.grounded and rising <= 0:
        ground = walker.walk(level, walker.feet + character.foothold)
        rising = 0.0
    else:
        walker.glide(level)
    if ground is None:
        lift, rising = (rising - gravity * dt / 2) * dt, rising - gravity * dt
        if lift <= 0:
            ground = walker.fall(-lift, level)
        elif any(bump.normal.y < -0.5 for bump in walker.slide(UP * lift)):
            rising = min(rising, 0.0)
    character.velocity = velocity.replace(y=rising) if ground is None else braked.replace(y=0)
    character.jump_grace = _JUMP_GRACE if ground else max(character.jump_grace - dt, 0) * (rising <= 0)
    return ground


def _placed(matrix: Array, point: Vec3) -> Vec3:
    return Vec3(*(matrix @ (*point, 1)).tolist())


def _unplaced(matrix: Array, vector: Vec3) -> Vec3:
    """A vector in the space that a matrix leads from; the nearest one, if the matrix flattens things."""
    return Vec3(*np.linalg.lstsq(matrix[:, :3], vector)[0].tolist())


def _turn_to_move(character: Character, transform: Transform, dt: float) -> float:
    move, most = character.move, character.turn_speed * dt
    if not (move.x or move.z):
        return 0.0
    return min(max(_shortest(maths.aim(move).y - maths.aim(transform.forward).y), -most), most)


def _yaw(matrix: Array) -> float:
    return maths.aim((-matrix[:, 2]).tolist()).y


def _shortest(degrees: float) -> float:
    return (degrees + 180) % 360 - 180
