"""`Water`, where no rays are traced: each side shows what lies beyond it, and a reflection over that."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from tain.components.refraction import Water
from tain.core.world import World
from tain.systems.scene.apertures import Aperture
from tain.systems.scene.materials import mentions
from tain.systems.scene.refractors import Refractor
from tain.systems.scene.scene import Scene
from tain.systems.views.sources import add_subview_source
from tain.systems.views.subview import Composite, Subview


def plugin(world: World) -> None:
    """Make water clear."""
    add_subview_source(world, Water, _water_subviews)


def _water_subviews(world: World, scene: Scene) -> Iterator[Subview]:
    for aperture in scene.apertures(world, Water, both_sides=True):
        water, material = scene.refractors[aperture.entity], scene.solos[aperture.entity].material
        uneven = bool(water.waves or material.map("normal_map") or mentions(material.shader, "normal"))
        yield from _two_views(aperture, water, uneven)


@lru_cache(maxsize=256)
def _two_views(aperture: Aperture, water: Refractor, uneven: bool) -> tuple[Subview, Subview]:
    ratio = water.ior if aperture.back else 1 / water.ior
    beyond = Subview(aperture, np.eye(4), -aperture.plane, Composite(distorts=True, water=water), index_ratio=ratio)
    return beyond, Subview(aperture, aperture.reflection, aperture.plane, Composite(distorts=uneven, water=water))
