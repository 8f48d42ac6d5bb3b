"""How far back a camera can go before something hides what it looks at. Poles, beams and the like hide too little."""

from __future__ import annotations

import math
from collections.abc import Iterator

from tain.core.vector import Vec3
from tain.systems.collision.shapes import Capsule, Convex, OrientedBox, cross, minus
from tain.systems.collision.surroundings import SKIN, Surroundings
from tain.systems.collision.sweep import Obstacle, Touch, pieces, sweep

_THIN = 0.5  # metres across, up to which a thing that stands alone is thin
_PROBES = 4  # within that width


def clear_share(surroundings: Surroundings, ball: Capsule, boom: Vec3) -> float:
    """The share of a boom along which a ball gets before it meets something that is not thin."""
    share = 1.0
    for _, obstacle in surroundings.around(ball, boom):
        share = share_past(obstacle, surroundings, ball, boom, share)
    return share


def share_past(obstacle: Obstacle, surroundings: Surroundings, ball: Capsule, boom: Vec3, share: float) -> float:
    """`clear_share` for one obstacle, where that is less than a share that is already known."""
    seen_past: list[Touch] = []
    for soonest, piece in pieces(obstacle, ball, boom, SKIN / 2):
        if soonest > share:
            break
        touch = sweep(ball, boom, piece, SKIN)
        if touch is None or touch.time >= share:
            continue
        if _breadth(piece) > _THIN:
            share = touch.time
        elif all(math.dist(touch.point, other.point) > _THIN for other in seen_past):
            if _seen_past(surroundings, Vec3(*ball.a), Vec3(*touch.point)):
                seen_past.append(touch)
            else:
                share = touch.time
    return share


def _breadth(piece: Convex) -> float:
    """Its size across its length, the way that it is widest."""
    if isinstance(piece, Capsule):
        return 2 * piece.radius
    if isinstance(piece, OrientedBox):
        return 2 * sorted(piece.half)[1]
    a, b, c, _ = piece
    return math.hypot(*cross(minus(b, a), minus(c, a))) / max(math.dist(a, b), math.dist(b, c), math.dist(c, a))


def _seen_past(surroundings: Surroundings, eyes: Vec3, point: Vec3) -> bool:
    """Whether the view is open on both sides of a point, or above and below it. A wall of narrow planks is a wall."""
    ahead = (point - eyes).normalized()
    across = ahead.cross((0, 1, 0)).normalized() if ahead.x or ahead.z else Vec3(1, 0, 0)

    def width(side: Vec3) -> float:
        for offset in _offsets():
            way = point + side * offset - eyes
            if surroundings.cast(Capsule(eyes, eyes, 0.0), way + way.normalized() * _THIN) is None:
                return offset
        return math.inf

    for side in (across, across.cross(ahead)):
        one = width(side)
        if one < math.inf and one + width(-side) <= _THIN * (1 + 1.5 / _PROBES):
            return True
    return False


def _offsets() -> Iterator[float]:
    return (_THIN * (number + 0.5) / _PROBES for number in range(_PROBES + 1))
