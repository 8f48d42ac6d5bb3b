"""One step of every `Character`: carried, pushed, walking, jumping and falling."""

from __future__ import annotations

import math

import numpy as np

from tain.components.character import Character
from tain.components.collider import Collider
from tain.components.game_cameras import FirstPersonCamera
from tain.components.transform import Parent, Transform, parent_transform
from tain.core import maths
from tain.core.maths import Array, shortest_turn, unplaced
from tain.core.schedule import only_with
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.collision.changing_ground import changed_columns, is_other_thing, keep_on_ground, note_columns
from tain.systems.collision.colliders import Colliders, colliders_of
from tain.systems.collision.crowd import FEWEST, Crowd
from tain.systems.collision.piles import MOST_OVERLAPS, spread_newcomers, ways_out
from tain.systems.collision.riding import NO_PARENT, Pushers, coast, frames, ride
from tain.systems.collision.shapes import minus
from tain.systems.collision.surroundings import Bump, Surroundings
from tain.systems.collision.travellers import Traveller, near_portals
from tain.systems.collision.walker import JUMP_GRACE, UP, Walker, capsule_of

_BRAKING = 8.0  # how quickly a flung character stops, per second


@only_with(Character)
def move_characters(world: World, dt: float) -> None:
    """Move every character whose collider is enabled. Of those that may meet, the oldest goes first."""
    colliders = colliders_of(world)
    rows = colliders.in_order(np.flatnonzero(colliders.walking))
    if len(rows) > MOST_OVERLAPS and spread_newcomers(colliders, rows):
        colliders.update()
    world.table(Collider)["start"][:, rows] = colliders.origins(rows)  # wherever they were put, they walk from there
    colliders.touch()
    pushers, changed = Pushers(colliders), changed_columns(colliders, rows)
    at_portals = near_portals(colliders, rows, dt)
    looking = [camera.target for _, (camera,) in world.query(FirstPersonCamera)]
    turning = ~(colliders.ids[rows, None] == looking).any(1)
    piled: dict[int, Vec3] = {}
    if len(rows) >= FEWEST:
        crowd, has_parent = Crowd(colliders, rows, dt), world.table(Parent).present[rows]
        crowd.turn(rows[turning & ~has_parent])
        turning &= has_parent
        piled = ways_out(colliders, rows[crowd.meetings[0]], rows[crowd.meetings[1]], dt)
        others = crowd.surroundings(crowd.move(changed | at_portals, pushers), piled)
    else:
        others = ((row, Surroundings(colliders, row, colliders.solid)) for row in rows.tolist())
    to_turn = set(rows[turning].tolist())
    for row, surroundings in others:
        _move(surroundings, row, pushers, row in changed, row in to_turn, row in at_portals, piled.get(row), dt)
    note_columns(colliders.update(), rows)


def _move(
    surroundings: Surroundings,
    row: int,
    pushers: Pushers,
    new_column: bool,
    turns: bool,
    at_portal: bool,
    way_out: Vec3 | None,
    dt: float,
) -> None:
    colliders, world = surroundings.colliders, surroundings.colliders.world
    record, capsule = world.record(colliders.entity(row)), capsule_of(colliders, row)
    character, transform = record[Character], record[Transform]
    walker = Walker(surroundings, capsule, character.step_height * character.scale, character.max_slope)
    traveller = Traveller(walker, record, dt) if at_portal else None
    parent = parent_transform(record)
    above, position = NO_PARENT if parent is None else parent.world_matrix[:3], transform.position

    turn, stood_on = 0.0, character.ground
    was_put = math.dist(position, character.rest) > walker.capsule.radius
    under = None if was_put or stood_on is None else colliders.find(stood_on)
    if under is not None and new_column and is_other_thing(colliders, under, character):
        under = None
    if was_put:
        character.momentum = Vec3()
    if under is None:
        coast(character, walker, pushers, dt)
    else:
        turn = ride(character, walker, colliders.matrices[..., under], under, position, above, dt)
    carried = Vec3(*minus(walker.capsule.a, capsule.a))
    pushers.push(row, walker, carried)
    if not was_put and (new_column or abs(carried.y) > capsule.radius):
        keep_on_ground(colliders, row, character, walker)
    if under is None and stood_on is not None:
        character.ground, character.jump_grace = None, 0
    walker.get_clear()
    if way_out is not None:
        walker.glide(way_out)
    for part in traveller.parts(dt) if traveller else (dt,):
        _stand(colliders, character, _travel(character, walker, part), walker.feet, above)
    if traveller:  # which may have put it somewhere else
        capsule, position = capsule_of(colliders, row), transform.position

    moved = Vec3(*walker.capsule.a) - capsule.a
    if moved.length > 1e-12:
        colliders.shift(row, moved)
        transform.position = position = position + (moved if parent is None else unplaced(above, moved))
    if turns:
        turn += _turn_to_move(character, transform, dt)
    if abs(turn) > 1e-9:
        transform.rotate(turn)
    character.rest = position


def _stand(colliders: Colliders, character: Character, ground: Bump | None, feet: float, above: Array) -> None:
    entity = None if ground is None else colliders.entity(ground.row)
    if entity != character.ground:
        character.ground, character.ride_speed = entity, -1
        if ground is not None:
            character.momentum = Vec3()
    if ground is not None:
        character.foothold, now = ground.point.y - feet, frames(colliders.matrices[..., ground.row], above)
        if now != character.frames:
            character.frames = now


def _travel(character: Character, walker: Walker, dt: float) -> Bump | None:
    """Walk, jump or fall. Returns the ground that it ends on."""
    velocity, gravity = character.velocity, character.gravity * character.scale
    wish = character.move.replace(y=0) if gravity else character.move
    pace = wish * (character.speed * character.scale / max(wish.length, 1))
    braked = velocity * math.exp(-_BRAKING * dt) if velocity.length > 0.01 else Vec3()
    if not gravity:
        walker.slide((pace + velocity) * dt)
        character.velocity, character.momentum = braked, Vec3()
        return None

    rising, level = velocity.y, (pace + velocity.replace(y=0)) * dt
    if character.jump_wait > 0 and character.jump_grace > 0:
        rising, character.jump_wait = math.sqrt(2 * gravity * character.jump_height * character.scale), 0
    if character.jump_wait:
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
    if ground is None or any(velocity):
        character.velocity = velocity.replace(y=rising) if ground is None else braked.replace(y=0)
    grace = JUMP_GRACE if ground else max(character.jump_grace - dt, 0) * (rising <= 0)
    if grace != character.jump_grace:
        character.jump_grace = grace
    return ground


def _turn_to_move(character: Character, transform: Transform, dt: float) -> float:
    move, most = character.move, character.turn_speed * dt
    if not (move.x or move.z):
        return 0.0
    return min(max(shortest_turn(maths.aim(move).y - maths.aim(transform.forward).y), -most), most)
