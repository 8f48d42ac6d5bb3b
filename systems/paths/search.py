"""A* over islands, to learn whether there is a way and roughly where, and then over the patches along that."""

from __future__ import annotations

from collections.abc import Callable, Container
from heapq import heappop, heappush
from itertools import product
from math import dist
from typing import NamedTuple, TypeAlias

from tain.systems.paths.gates import Gate, walkable_gates
from tain.systems.paths.surface import Spot, WalkableSurface
from tain.systems.paths.tiles import Area, Edge, Place, Point

Crossings: TypeAlias = list[Edge | Gate]

_HASTE = 1.05  # times the least that is left; it spares trying each of many ways that are all but equal
_AROUND = list(product((-1, 0, 1), repeat=2))


class Enclosure(NamedTuple):
    """Why there is no way: these islands are all that one of the two ends is joined to."""

    islands: Container[Area]
    places: tuple[Place, ...]
    holds_goal: bool


class Search:
    """Searches of one surface. `work` counts the areas that they have looked at, which no cache changes."""

    def __init__(self, surface: WalkableSurface) -> None:
        self.surface, self.work = surface, 0
        self._gates = walkable_gates(surface)
        self._entrances: dict[Area, list[Gate]] = {}
        for gate in self._gates:
            for area in (gate.before.patch, gate.before.patch.island):
                self._entrances.setdefault(area, []).append(gate)

    def crossings(self, start: Spot, goal: Spot) -> Crossings | Enclosure:
        """The edges and gates on the way between two spots."""
        flood = _Flood(self.surface, self._gates, goal.patch.island)
        rough, reached = self._best(start, goal, lambda spot: spot.patch.island, None, flood)
        if rough is None:
            islands = flood.islands if flood.is_spent else reached
            return Enclosure(islands, tuple(sorted({island.place for island in islands})), flood.is_spent)
        places = [start.patch.place, *(_beyond(each).place for each in rough)]
        corridor = {(x + dx, z + dz) for x, z in places for dx, dz in _AROUND}
        exact, _ = self._best(start, goal, lambda spot: spot.patch, corridor, None)
        assert exact is not None  # an island's patches are all joined
        return exact

    def _best(
        self, start: Spot, goal: Spot, area_of: Callable[[Spot], Area], within: set[Place] | None, flood: _Flood | None
    ) -> tuple[Crossings | None, set[Area]]:
        """The crossings to the goal, if there are any, and the areas that were looked at."""
        aims, last, edges = self._aims(goal.point), area_of(goal), self.surface.edges
        queue = [(0.0, 0, 0.0, area_of(start), start.point)]
        best: dict[Area, float] = {}
        came: dict[Area, tuple[Area, Edge | Gate]] = {}
        done: set[Area] = set()
        count = 0
        while queue:
            _, _, gone, area, here = heappop(queue)
            if area is last:
                return _trail(came, last), done
            if area in done:
                continue
            done.add(area)
            self.work += 1
            if flood and not flood.spread(done):
                break
            aim = aims[0][0] if len(aims) == 1 else min(aims, key=lambda each: dist(here, each[0]) + each[1])[0]
            onward: list[tuple[Area, Edge | Gate, Point, float]] = []
            for edge in edges(area):
                if edge[0] not in done and (within is None or edge[0].place in within):
                    point = _crossing_point(edge, here, aim)
                    onward.append((edge[0], edge, point, dist(here, point)))
            for gate in self._entrances.get(area, ()):
                if area_of(gate.after) not in done and (within is None or gate.after.patch.place in within):
                    through = dist(here, gate.before.point) + self._gate_length
                    onward.append((area_of(gate.after), gate, gate.after.point, through))
            for beyond, crossing, point, length in onward:
                left = dist(point, aim) if len(aims) == 1 else min(dist(point, to) + rest for to, rest in aims)
                estimate = gone + length + left * _HASTE
                if beyond not in best or estimate < best[beyond]:
                    best[beyond], came[beyond], count = estimate, (area, crossing), count + 1
                    heappush(queue, (estimate, count, gone + length, beyond, point))
        return None, done

    @property
    def _gate_length(self) -> float:
        return 2 * self.surface.gait.reach / self.surface.gait.cell + 4

    def _aims(self, goal: Point) -> list[tuple[Point, float]]:
        """The goal and the gates that are short cuts to it, each with the least that is left from there."""
        aims, waiting = [(goal, 0.0)], [(dist(gate.after.point, goal), gate) for gate in self._gates]
        while waiting:
            left, gate = waiting.pop(min(range(len(waiting)), key=lambda number: waiting[number][0]))
            point, left = gate.before.point, left + self._gate_length
            if left < dist(point, goal):
                aims.append((point, left))
                waiting = [(min(rest, dist(each.after.point, point) + left), each) for rest, each in waiting]
        return aims


class _Flood:
    """Spreads from the goal beside the search, so that one that is shut in costs no search of all that is outside."""

    def __init__(self, surface: WalkableSurface, gates: list[Gate], island: Area) -> None:
        self._surface, self._gates = surface, gates
        self.islands, self._queue = {island}, [island]
        self._spread, self._has_met = 0, False

    @property
    def is_spent(self) -> bool:
        return not self._has_met and self._spread == len(self._queue)

    def spread(self, searched: set[Area]) -> bool:
        """Go on from one more island. Returns whether there may still be a way."""
        if not self._has_met:
            island = self._queue[self._spread]
            self._spread, self._has_met = self._spread + 1, island in searched
            sources = [gate.before.patch.island for gate in self._gates if gate.after.patch.island is island]
            for other in [*(edge.area for edge in self._surface.edges(island)), *sources]:
                if other not in self.islands:
                    self.islands.add(other)
                    self._queue.append(other)
        return not self.is_spent


def _beyond(crossing: Edge | Gate) -> Area:
    return crossing.area if isinstance(crossing, Edge) else crossing.after.patch


def _trail(came: dict[Area, tuple[Area, Edge | Gate]], area: Area) -> Crossings:
    crossings = []
    while area in came:
        area, crossing = came[area]
        crossings.append(crossing)
    return crossings[::-1]


def _crossing_point(edge: Edge, here: Point, aim: Point) -> Point:
    """The point of an edge by which it is shortest from here to an aim."""
    _, axis, _, line, low, high, _ = edge
    before, after = abs(line - here[axis]), abs(aim[axis] - line)
    along = here[1 - axis]
    if before:
        along += (aim[1 - axis] - along) * before / (before + after)
    along = low if along < low else high if along > high else along
    return (along, line) if axis else (line, along)
