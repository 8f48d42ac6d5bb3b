"""Which characters get a new route in this step, and which one.

What is spent is counted in the areas that searches look at, so that a step does the same on any machine.
"""

from __future__ import annotations

import numpy as np

from tain.components.character import Character
from tain.components.route import LONG_AGO, Blockers, Legs, Route, length_of
from tain.core.errors import LimitError
from tain.core.vector import Vec3
from tain.systems.paths.search import Enclosure, Search
from tain.systems.paths.surface import Spot, WalkableSurface
from tain.systems.paths.survey import prepare_between, survey
from tain.systems.paths.tiles import Place
from tain.systems.paths.walkers import Walkers
from tain.systems.paths.ways import Way, way_between

PATIENCE = 0.4  # seconds for which a character pushes on before it takes itself to be blocked

_WORK = 60  # areas in a step, after which no further search is begun
_OVERHEAD = 20  # what a search costs beside those
_IDLE_WORK = 400  # areas in a second that go on looking for better ways where nothing is known to have changed
_SOONEST, _LATEST = 0.15, 1.0  # seconds from one search to a character's next, if there is cause and if there is none
_DRIFT = 0.4  # the share of the way left by which the goal may have moved
_NEW_GOAL = 1.0  # metres in one step, beyond which it has not moved but been changed
_NEARBY = 2.0  # metres from a goal within which a way may end, where none leads to it
_MOST_PLACES = 128  # that are watched around an enclosure
_EARSHOT = 8.0  # metres within which characters with one goal learn of each other's blockers
_MOST_BLOCKERS = 32


def plan(walkers: Walkers) -> None:
    """Search for those that need it, the one that has waited longest first."""
    age, goals, routes = walkers.column("age"), walkers.column("goal"), walkers.routes
    routes["broken"][walkers.rows[np.abs(goals - walkers.column("last_goal")).max(0) > _NEW_GOAL]] = True
    routes["last_goal"][:, walkers.rows], moved = goals, goals - walkers.column("planned_goal")
    distance = np.where(walkers.column("walking") > 0, walkers.left(), np.hypot(*(goals - walkers.feet)[::2]))
    drifted = np.hypot.reduce(moved) > _DRIFT * distance + 1e-6
    pressing = (walkers.column("broken") > 0) | drifted | (walkers.column("stalled") > PATIENCE)
    due = np.flatnonzero((age >= _SOONEST) & (pressing | (age >= walkers.column("lifetime"))))
    work = 0
    for number in due[np.lexsort((-age[due], ~pressing[due]))].tolist():
        work += _plan(walkers, number, bool(pressing[number]))
        if work >= _WORK:
            break


def _plan(walkers: Walkers, number: int, pressing: bool) -> int:
    """Give one its route. Returns the work that this took."""
    route, feet, scenery = walkers.route(number), walkers.position(number), walkers.scenery
    carriers, blockers = _carriers(walkers, number), _blockers(walkers, number, route)
    attempt = _Attempt(walkers.surface(number, carriers + blockers), feet, route.goal)
    if blockers and not attempt.reaches:  # then it waits, or pushes, where the way would be without them
        attempt = _Attempt(walkers.surface(number, carriers), feet, route.goal, attempt.work)
    if route.age >= LONG_AGO:
        survey(walkers.surface(number), np.hstack([walkers.feet, walkers.column("goal")]))

    left = feet.distance(route.ahead) + route.beyond
    is_no_better = route.reaches and length_of(attempt.legs) > left and route.goal == route.planned_goal
    if pressing or not (attempt.reaches and is_no_better):
        route.follow(attempt.legs)
        route.reaches, route.planned_goal, route.cell = attempt.reaches, route.goal, attempt.surface.gait.cell
        route.places = tuple(sorted(attempt.places))
        route.checksum = scenery.checksum(route.cell, route.places)
    route.age, route.stalled, route.broken = 0, 0, False
    is_direct = route.reaches and len(route.legs[0]) == 2 and not scenery.links
    route.lifetime = LONG_AGO if is_direct else max(_LATEST, attempt.work * len(walkers.rows) / _IDLE_WORK)
    return attempt.work


class _Attempt:
    """A search for the goal and, if that is cut off by itself, for somewhere near it.

    Attributes:
        places: The tiles on which a change would call for another search.
    """

    def __init__(self, surface: WalkableSurface, feet: Vec3, goal: Vec3, work: int = 0) -> None:
        self.surface, self.reaches = surface, False
        self.legs: Legs = ()
        self.ends = [surface.place_under(end) for end in (feet, goal)]
        self.places: set[Place] = {*self.ends}
        search = Search(surface)
        try:
            start, end = surface.locate(feet, _NEARBY), surface.locate(goal, _NEARBY)
            way = start and end and way_between(search, start, end)
            self.reaches = isinstance(way, Way)
            if start and isinstance(way, Enclosure):
                way = self._come_near(search, start, goal, way)
            if isinstance(way, Way):
                corners = [[surface.position(spot.point, spot.ground) for spot in leg] for leg in way.legs]
                self.legs, self.places = tuple(map(tuple, way.joined(corners))), self.places | way.places()
        except LimitError:  # so far off that it counts as no way
            pass
        self.work = work + search.work + _OVERHEAD

    def _come_near(self, search: Search, start: Spot, goal: Vec3, enclosure: Enclosure) -> Way | Enclosure | None:
        if len(enclosure.places) <= _MOST_PLACES:
            self.places.update(enclosure.places)
        prepare_between(self.surface, *self.ends)
        near = self.surface.locate(goal, _NEARBY, enclosure.islands) if enclosure.holds_goal else None
        return near and way_between(search, start, near)


def _carriers(walkers: Walkers, number: int) -> list[int]:
    """The rows of the moving thing that a character stands on, such as a ship, and of its other parts."""
    world, moving = walkers.world, walkers.scenery.moving.tolist()
    ground = walkers.characters.value("ground", walkers.rows.item(number))
    if not moving or ground is None or walkers.colliders.find(ground) not in moving:
        return []
    whole = set(world.family(world.lineage(ground)[-1:]))
    return [row for row in moving if walkers.colliders.entity(row) in whole]


def _blockers(walkers: Walkers, number: int, route: Route) -> list[int]:
    """The rows of the moving things that have stopped a character and are still about there, with any that do now."""
    colliders, known = walkers.colliders, {}
    for entity, place in route.blockers:
        row = colliders.find(entity)
        if row is not None and colliders.solid[row] and place.distance(colliders.center[:, row].tolist()) < _NEARBY / 2:
            known[row] = entity, place
    if route.stalled > PATIENCE:
        own, movable = walkers.rows.item(number), colliders.walking & colliders.solid
        movable[walkers.scenery.moving], reach = True, np.array([_NEARBY, 0, _NEARBY])
        for row in colliders.near(colliders.low[:, own] - reach, colliders.high[:, own] + reach, movable):
            if row != own and row not in known and not _shares_goal(walkers, row, route.goal):
                known[row] = colliders.entity(row), Vec3(*colliders.center[:, row].tolist())
        _warn(walkers, number, tuple(each for each in known.values() if each not in route.blockers))
    route.blockers = tuple(known.values())[-_MOST_BLOCKERS:]
    return list(known)[-_MOST_BLOCKERS:]


def _warn(walkers: Walkers, number: int, blockers: Blockers) -> None:
    """Tell those behind a character what has stopped it, or they would press on and leave it no way back."""
    goals = walkers.column("goal")
    alike = np.abs(goals - goals[:, [number]]).max(0) < _NEARBY
    close = np.abs(walkers.feet - walkers.feet[:, [number]]).max(0) < _EARSHOT
    for route in map(walkers.route, np.flatnonzero(alike & close).tolist() if blockers else ()):
        route.blockers, route.broken = (*route.blockers, *blockers)[-_MOST_BLOCKERS:], True


def _shares_goal(walkers: Walkers, row: int, goal: Vec3) -> bool:
    """Whether a collider is a character that is at a goal or on its way there, and so nothing to go round."""
    record = walkers.world.record(walkers.colliders.entity(row))
    if Character not in record:
        return False
    is_bound = Route in record and record[Route].active and goal.distance(record[Route].goal) < _NEARBY
    return is_bound or goal.distance(walkers.colliders.center[:, row].tolist()) < _NEARBY
