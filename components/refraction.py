"""Glass and water: things that bend the light that goes through them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from tain.assets.geometry import Geometry
from tain.components.mesh import Mesh
from tain.components.portal import Portal
from tain.components.reflection import Mirror, Reflective
from tain.components.transform import Transform
from tain.core.fields import Number, Paint
from tain.core.schema import Component

WATER_IOR = 1.333


class Glass(Component):
    """Makes a closed mesh solid glass. Fresnel's share of the light is reflected, and the rest is bent by Snell's law.

    Each surface that splits a ray takes one of `Camera.bounces`. With none left, the ray goes straight on.

    Attributes:
        ior: The index of refraction: 1.31 for ice, 1.5 for a window, 2.42 for a diamond.
        tint: What one metre of it leaves of the light.
    """

    _needs = (Transform,)
    ior: Number = Number(1.5, low=1, high=4)
    tint: Paint = Paint((1, 1, 1))

    def _check(self, siblings: Mapping[type, Any], record: Any) -> None:
        _check_alone("Glass", siblings, (Water, Mirror, Reflective, Portal))
        if Mesh in siblings and len(siblings[Mesh].triangles) and _is_flat(siblings[Mesh].geometry):
            raise ValueError(
                "Glass needs a closed mesh with an inside, and this one is flat; "
                "use a thin Mesh.box for a pane, or Material(opacity=...) for one that bends no light"
            )


class Water(Component):
    """Makes a flat mesh the surface of water, of index 1.333, seen from above or below. The water lies behind the mesh.

    Attributes:
        tint: What one metre of it leaves of the light.
        waves: Their height in metres. They bend the light, and move with `world.time`. At 0 the water is still.
    """

    _needs = (Transform,)
    tint: Paint = Paint((1, 1, 1))
    waves: Number = Number(0.02, low=0)

    def _check(self, siblings: Mapping[type, Any], record: Any) -> None:
        _check_alone("Water", siblings, (Glass, Mirror, Reflective, Portal))
        faces = siblings[Mesh].geometry.faces if Mesh in siblings else ()
        if faces is None or len(faces) > 1:
            raise ValueError(
                "Water needs a flat mesh for its surface, and this one is not flat; "
                f"use Mesh.plane or Mesh.disc, or Glass(ior={WATER_IOR}) for water of any other shape"
            )


def _check_alone(name: str, siblings: Mapping[type, Any], rivals: tuple[type, ...]) -> None:
    for rival in rivals:
        if rival in siblings:
            raise ValueError(f"an entity has {name} or {rival.__name__}, but not both")


def _is_flat(geometry: Geometry) -> bool:
    points = geometry.vertices.astype(float)
    offsets = points - points.mean(0)
    thinnest, _, widest = np.linalg.eigvalsh(offsets.T @ offsets)
    return bool(thinnest <= 1e-13 * widest)
