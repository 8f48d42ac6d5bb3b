"""What a portal does to things that stay upright, as characters and their cameras do."""

from __future__ import annotations

import math

from tain.core import maths
from tain.core.maths import Quaternion
from tain.core.vector import Vec3
from tain.systems.portals.links import Link


def keeps_upright(link: Link) -> bool:
    """Whether up is still up on the other side."""
    return link.vector((0, 1, 0)).normalized().y > 1 - 1e-9


def growth(link: Link) -> float:
    """How many times larger a thing comes out. Between doors of different shapes, that goes by their heights."""
    factor = link.vector((0, 1, 0)).length if keeps_upright(link) else link.scale
    return 1.0 if abs(factor - 1) < 1e-9 else factor


def heading(link: Link, forward: Vec3) -> float:
    """The yaw of a thing that went in facing this way. If it comes out lying down, it faces where its feet pointed."""
    ahead, up = link.vector(forward.replace(y=0)).normalized(), link.vector((0, 1, 0)).normalized()
    return maths.aim((ahead - up * abs(ahead.y)).replace(y=0)).y


def turned_through(link: Link, rotation: Quaternion) -> Quaternion:
    """A rotation on the other side: its -Z goes by the map, and its +Y as nearly as a map that stretches allows."""
    _, up, back = map(link.vector, maths.axes(rotation))
    pitch, yaw, _ = maths.aim(-back)
    right, level_up, _ = maths.axes(maths.from_euler((pitch, yaw, 0)))
    return maths.from_euler((pitch, yaw, math.degrees(math.atan2(-up.dot(right), up.dot(level_up)))))
