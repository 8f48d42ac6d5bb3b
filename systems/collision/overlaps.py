"""Which colliders touch a ball."""

import numpy as np

from tain.components.collider import is_selected
from tain.components.layers import SelectionLike, to_selection
from tain.core.arguments import checked
from tain.core.entity import Entity
from tain.core.fields import Number
from tain.core.vector import VecLike, to_vector
from tain.core.world import World
from tain.systems.collision.colliders import colliders_of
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
        if sweep(ball, STILL, colliders.obstacle(row, low, high)) is not None
    ]
