"""Which colliders touch a ball."""

import numpy as np

from tain.components.collider import is_selected
from tain.components.layers import SelectionLike, to_selection
from tain.core.arguments import checked
from tain.core.entity import Entity
from tain.core.fields import Number
from tain.core.maths import unit
from tain.core.vector import Vec3, VecLike, to_vector
from tain.core.world import World
from tain.systems.collision.colliders import Colliders, colliders_of
from tain.systems.collision.fitting import MESH
from tain.systems.collision.shapes import STILL, Capsule
from tain.systems.collision.sweep import TOUCHING, sweep

_RADIUS = Number(low=0)


def overlapping(world: World, center: VecLike, radius: float, *, only: SelectionLike | None = None) -> list[Entity]:
    """The entities whose colliders touch a ball just now, triggers too, in id order.

    `only` limits them to some layers, or classes of component.
    """
    middle, reach = checked("center", to_vector, center), checked("radius", _RADIUS.convert, radius)
    selection = None if only is None else checked("only", to_selection, only)
    colliders, ball = colliders_of(world), Capsule(middle, middle, reach)
    low, high = np.subtract(middle, reach + TOUCHING), np.add(middle, reach + TOUCHING)
    return [
        colliders.entity(row)
        for row in colliders.near(low, high, colliders.active)
        if selection is None or is_selected(world.record(colliders.entity(row)), selection)
        if sweep(ball, STILL, colliders.obstacle(row, low, high)) is not None or _is_in_body(colliders, row, middle)
    ]


def _is_in_body(colliders: Colliders, row: int, point: Vec3) -> bool:
    """Whether a body's meshes surround a point. Scenery's are hollow, since they may be rooms."""
    if not colliders.dynamic[row] or colliders.kind[row] != MESH:
        return False
    corners = colliders.corners(row, colliders.low[:, row] - TOUCHING, colliders.high[:, row] + TOUCHING)
    a, b, c = unit(corners - point).transpose(1, 0, 2)
    half_solid_angles = np.arctan2((a * np.cross(b, c)).sum(1), 1 + (a * b + b * c + c * a).sum(1))
    return bool(abs(half_solid_angles.sum()) > np.pi)  # they fill more than half of the view from there
