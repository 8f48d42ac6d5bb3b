"""The numbers of a world's glass and water."""

from __future__ import annotations

import math
from typing import NamedTuple

from tain.components.refraction import WATER_IOR, Glass, Water
from tain.core.entity import Entity
from tain.core.world import World

_DARKEST = 1e-20


class Refractor(NamedTuple):
    """Clear stuff. Light that goes x metres through it is multiplied by exp(x · `absorption`)."""

    ior: float
    absorption: tuple[float, ...]
    is_solid: bool  # glass, and not the surface of water
    waves: float = 0.0


def refractor_of(stuff: Glass | Water) -> Refractor:
    """A component's numbers as they are now."""
    absorption = tuple([math.log(max(part, _DARKEST)) if part < 1 - 1e-9 else 0.0 for part in stuff.tint.linear])
    if isinstance(stuff, Glass):
        return Refractor(stuff.ior, absorption, is_solid=True)
    return Refractor(WATER_IOR, absorption, is_solid=False, waves=stuff.waves)


def find_refractors(world: World) -> dict[Entity, Refractor]:
    """Each entity that has `Glass` or `Water`."""
    glass = {entity: refractor_of(each) for entity, (each,) in world.query(Glass)}
    return glass | {entity: refractor_of(each) for entity, (each,) in world.query(Water)}
