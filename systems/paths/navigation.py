"""One step of every character that has been told to `navigate_to` somewhere. It sets their `move`."""

from __future__ import annotations

import numpy as np

from tain.components.character import Character, PlayerControls
from tain.components.portal import Teleported
from tain.components.route import Route
from tain.core.maths import Array
from tain.core.schedule import only_with
from tain.core.world import World
from tain.systems.paths.giving_way import give_way
from tain.systems.paths.planning import plan
from tain.systems.paths.scenery import Scenery
from tain.systems.paths.walkers import Walkers

_THERE = 0.01  # metres within which a character has arrived
_CORNER = 0.3  # radii within which it has got to a corner
_ASTRAY = 5  # radii from its route at which it needs another
_EMERGING = 0.2  # seconds after a portal in which it is too near the opening to tell which side it is on


def plugin(world: World) -> None:
    """Let characters find their way. It goes before the plugin that moves them."""
    world.add_system(navigate, "builtin")


@only_with(Route)
def navigate(world: World, dt: float) -> None:
    rows = np.flatnonzero(world.table(Route)["active"])
    rows = rows[world.table(Character).present[rows]]
    if not len(rows):
        return
    scenery = world.derived(Scenery).update(new_step=True)
    _follow_teleports(world)
    rows = _still_bound(world, rows)
    if scenery.changed:
        _check_routes(scenery)
    rows = scenery.colliders.in_order(rows[scenery.colliders.walking[rows]])
    flying = world.table(Character)["gravity"][rows] == 0
    if flying.any():
        _fly(Walkers(scenery, rows[flying], dt))
    walkers = Walkers(scenery, rows[~flying], dt)
    walkers.routes["age"][walkers.rows] += dt
    _pass_corners(walkers)
    plan(walkers)
    _walk(walkers)
    world.touch(Route, rows)
    world.touch(Character, rows)


def _follow_teleports(world: World) -> None:
    for event in world.events(Teleported):
        route, character = world.try_get(event.entity, Route), world.try_get(event.entity, Character)
        if route is not None and character is not None and route.active:
            route.follow(route.legs[1:])
            route.steered, route.age = character.move, -_EMERGING  # the portal has turned its `move`
            route.broken |= not route.walking


def _still_bound(world: World, rows: Array) -> Array:
    """Setting `move` takes a character off its route. A player's is set to nothing while no key is down."""
    moves, routes = world.table(Character)["move"].take(rows, 1), world.table(Route)
    for row in rows[(moves != routes["steered"].take(rows, 1)).any(0)].tolist():
        record = world.record(world.row_entities.item(row))
        if PlayerControls not in record or any(record[Character].move):
            record[Route].end()
    return np.asarray(rows[routes["active"][rows] > 0])


def _check_routes(scenery: Scenery) -> None:
    for _, (route,) in scenery.world.query(Route):
        if not route.broken and route.places:
            route.broken = scenery.checksum(route.cell, route.places) != route.checksum
    scenery.changed = False


def _pass_corners(walkers: Walkers) -> None:
    _, length, along, off = walkers.along_line(walkers.feet[::2])
    to_corner, walking = walkers.column("ahead") - walkers.feet, walkers.column("walking") > 0
    passed = (along >= length) | (np.hypot(*to_corner[::2]) < _CORNER * walkers.radius)
    standing = walkers.characters["ground"][walkers.rows] > 0
    other_storey = standing & (np.abs(to_corner[1]) > 2 * walkers.colliders.half[1, walkers.rows] + walkers.radius)
    astray = walking & ((off > _ASTRAY * walkers.radius) | (passed & other_storey))
    for number in np.flatnonzero(astray | (walking & passed & (walkers.column("ends_ahead") == 0))).tolist():
        route = walkers.route(number)
        route.follow(() if astray[number] else (route.legs[0][1:], *route.legs[1:]))
        route.broken |= not route.walking


def _walk(walkers: Walkers) -> None:
    """Head for a point a little further along the line, which leads one that has been pushed off it back."""
    way, length, along, off = walkers.along_line(walkers.feet[::2])
    lead = np.minimum(along + np.maximum(walkers.radius + off, 2 * walkers.stride), length)
    offset = walkers.column("behind")[::2] + way * np.maximum(lead, 0) - walkers.feet[::2]
    distance, walking = np.hypot(*offset), walkers.column("walking") > 0
    wishes = offset / np.maximum(distance, np.maximum(walkers.stride, 1e-9)) * walking
    at_end = walking & (walkers.column("ends_ahead") > 0) & (lead == length) & (distance <= walkers.stride + _THERE)
    for number in np.flatnonzero(at_end).tolist():
        route = walkers.route(number)
        if len(route.legs) > 1:  # on into the portal
            wishes[:, number] = way[:, number]
        elif distance[number] <= _THERE:
            wishes[:, number] = 0
            if route.reaches and not route.broken and route.goal == route.planned_goal:
                route.active, route.blockers = False, ()
            route.broken |= route.goal != route.planned_goal
    moves, queueing = give_way(walkers, wishes)
    moves *= walkers.column("active")
    _steer(walkers, np.array([moves[0], np.zeros(len(queueing)), moves[1]]))
    _note_progress(walkers, wishes.any(0) & ~queueing & (walkers.stride > 0))


def _fly(walkers: Walkers) -> None:
    """What flies needs no ground, and goes straight."""
    offset = walkers.column("goal") - walkers.colliders.origins(walkers.rows)
    distance = np.hypot.reduce(offset)
    _steer(walkers, offset / np.maximum(distance, np.maximum(walkers.stride, _THERE)) * (distance > _THERE))
    for number in np.flatnonzero(distance <= _THERE).tolist():
        walkers.route(number).end()


def _steer(walkers: Walkers, moves: Array) -> None:
    walkers.characters["move"][:, walkers.rows] = walkers.routes["steered"][:, walkers.rows] = moves + 0.0


def _note_progress(walkers: Walkers, pushing: Array) -> None:
    """One that gets no further than a few strides for a while is stalled."""
    got_on = np.hypot(*(walkers.feet - walkers.column("milestone"))[::2]) > 6 * walkers.stride
    fresh = got_on | ~pushing
    walkers.routes["milestone"][:, walkers.rows[fresh]] = walkers.feet[:, fresh]
    walkers.routes["stalled"][walkers.rows] = (walkers.column("stalled") + walkers.dt) * ~fresh
