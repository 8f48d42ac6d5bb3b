"""Keeps characters that are finding their way from walking into others. Level vectors are shaped (2, walkers).

Those with the same goal queue: whoever has further to go hangs back, and keeps a wider gap so as to make room.
Any other character is passed on one side.
"""

from __future__ import annotations

import numpy as np

from tain.core.maths import Array
from tain.systems.collision.broad import overlapping_pairs
from tain.systems.collision.relations import kept_apart
from tain.systems.paths.planning import PATIENCE
from tain.systems.paths.walkers import Walkers, strides

_SAME_GOAL = 1.0  # metres
_GAP = 0.02  # metres kept between two, beside a stride of each
_HANGING_BACK = 1.5  # times those strides, for one that queues
_BACKING = 0.3  # the share of its speed at which one makes room
_LEEWAY = 0.3  # radii from its line within which there is sure to be ground
_CRAWL = 0.15  # the share below which it stands instead
_AWAY = -np.array([[(cos, -sin), (sin, cos)] for cos, sin in [(1, 0), (0.28, 0.96), (0.28, -0.96)]])  # back, or aside


class _Encounters:
    """Each pair of a walker and a character close by that it must mind.

    Attributes:
        who: The walker's number.
        toward: The way to the other, at length 1.
        room: The share of a stride that it may still go that way; less than 0 if it is too close.
        queues: Whether the other is ahead of it on the way to one goal.
        follows: Whether that one is getting on, and so is not worth passing.
    """

    def __init__(self, walkers: Walkers) -> None:
        colliders, routes = walkers.colliders, walkers.routes
        who, met = _neighbours(walkers)
        own, goals, place = walkers.rows[who], walkers.column("goal")[:, who], colliders.center[::2, met]
        offset, touching = place - walkers.feet[::2, who], walkers.radius[who] + colliders.radius[met]
        distance = np.maximum(np.hypot(*offset), 1e-9)

        left = np.zeros(len(colliders.ids))
        left[walkers.rows] = walkers.left()
        lead = left[own] - left[met]
        alike = (routes["active"][met] > 0) & (np.abs(routes["goal"][:, met] - goals).max(0) < _SAME_GOAL)
        same_way = alike & (routes["walking"][met] > 0) & (np.abs(lead) < 2 * distance + _SAME_GOAL)
        queues = same_way & np.where(lead == 0, colliders.ids[met] < colliders.ids[own], lead > 0)
        follows = queues & (np.hypot(*routes["steered"][::2, met]) > 0.5) & (routes["stalled"][met] < PATIENCE / 2)

        both_strides = walkers.stride[who] + strides(walkers.scenery, met, walkers.dt)
        gap = distance - touching - _GAP - both_strides * np.where(queues, _HANGING_BACK, 1)
        room = (gap / np.maximum(walkers.stride[who], 1e-9)).clip(-_BACKING, 1)
        minded = alike | (np.hypot(*(place - goals[::2])) >= touching)  # it walks right up to whom it is chasing
        self.who, self.toward, self.room = who[minded], (offset / distance)[:, minded], room[minded]
        self.queues, self.follows = queues[minded], follows[minded]

    def closing(self, moves: Array) -> Array:
        return np.asarray((moves[:, self.who] * self.toward).sum(0))


def give_way(walkers: Walkers, wishes: Array) -> tuple[Array, Array]:
    """What is left of each one's wish to move, and which of them are queueing."""
    near, queueing = _Encounters(walkers), np.zeros(len(walkers.rows), bool)
    excess = near.closing(wishes) - near.room
    pressed = np.flatnonzero(excess > 0)
    if not len(pressed):
        return wishes, queueing
    queueing[near.who[pressed[near.queues[pressed]]]] = True
    pressed = pressed[np.lexsort((-excess[pressed], near.who[pressed]))]
    some, firsts = np.unique(near.who[pressed], return_index=True)
    worst, moves = pressed[firsts], wishes.copy()

    toward, room = near.toward[:, worst], near.room[worst]
    right = np.array([-toward[1], toward[0]])
    to_corner = (walkers.column("ahead") - walkers.feet)[::2, some]
    side = np.where((to_corner * right).sum(0) < -_GAP, -1, 1)  # both keep right when head on
    aside = np.where(near.follows[worst], (wishes[:, some] * right).sum(0), side * np.sqrt(1 - room**2))
    moves[:, some] = toward * room + right * aside

    hemmed_in = np.hypot(*moves) < _CRAWL
    hemmed_in[near.who[near.closing(moves) > np.maximum(near.room, 0) + 1e-9]] = True
    safe = walkers.along_line(walkers.feet[::2] + moves * walkers.stride)[3] < _LEEWAY * walkers.radius
    for number, pair in zip(some.tolist(), worst.tolist(), strict=True):
        if not hemmed_in[number] and (safe[number] or _has_ground(walkers, number, moves[:, number])):
            continue
        if not queueing[number]:
            moves[:, number] = wishes[:, number]  # it pushes on until it is blocked
        elif near.room[pair] == -_BACKING:  # or the two may wedge a door
            ways = (way for way in _AWAY @ near.toward[:, pair] if _has_ground(walkers, number, way))
            moves[:, number] = next(ways, 0) * _BACKING
        else:
            moves[:, number] = 0
    return moves, queueing


def _neighbours(walkers: Walkers) -> tuple[Array, Array]:
    """The number of a walker and the row of another character, for each two that may soon meet, in order."""
    colliders, rows = walkers.colliders, walkers.rows
    others = np.flatnonzero(colliders.walking & colliders.solid)

    def boxes(some: Array, count: float) -> tuple[Array, Array]:
        reach = np.array([[1], [0], [1]]) * (strides(walkers.scenery, some, walkers.dt) * count + _GAP)
        return colliders.low.take(some, 1) - reach, colliders.high.take(some, 1) + reach

    who, whom = overlapping_pairs(*boxes(rows, _HANGING_BACK + 1), *boxes(others, _HANGING_BACK))
    order = np.lexsort((colliders.ids[others[whom]], who))
    who, met = who[order], others[whom[order]]
    meet = (met != rows[who]) & colliders.solid[rows[who]]
    for pair in np.flatnonzero(meet & (colliders.choosy[met] | colliders.choosy[rows[who]])).tolist():
        meet[pair] = not kept_apart(colliders, rows.item(who[pair]), met.item(pair))
    return who[meet], met[meet]


def _has_ground(walkers: Walkers, number: int, move: Array) -> bool:
    """Whether a move that leaves its route keeps one clear of walls and edges."""
    surface, (x, y, z), (dx, dz) = walkers.surface(number), walkers.position(number), move.tolist()
    cell = surface.gait.cell
    ahead = walkers.stride.item(number) + cell
    return surface.near(((x + dx * ahead) / cell, (z + dz * ahead) / cell), y) is not None
