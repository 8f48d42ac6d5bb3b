"""The shadow maps of lamplight that a mirror throws, which comes from the lamp's image behind the mirror.

They are the faces of a cube about that image, which is turned so that its first face looks at the mirror. Where that
one face can hold all of the light it is narrowed to fit, and the other five are left out.
"""

from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.systems.scene.lights import ThrownLamp
from tain.systems.views.shadow_map import CLEARANCE, LAMP_NEAR, MARGIN, ShadowMap, light_basis
from tain.systems.views.view import EVERYWHERE, cube_lenses

_WIDEST = math.radians(58)  # from the axis of a single face, past which its texels would be too coarse


class ThrownMaps(NamedTuple):
    """The maps of one thrown lamp, and how a point is found in them."""

    maps: list[ShadowMap]
    to_cube: Array  # from world space to the cube's, 4x4
    face_scale: float  # from a face's -1 to 1, to its texture's -0.5 to 0.5 less the margin
    texel: float  # metres across one, at a distance of one metre


def face_count(thrown: ThrownLamp) -> int:
    """How many maps it needs."""
    return 1 if _beam(thrown)[1] <= _WIDEST else 6


@lru_cache(maxsize=64)
def thrown_maps(thrown: ThrownLamp, size: int) -> ThrownMaps:
    """Its maps, with sides of this size."""
    (axis, angle), count, mirror = _beam(thrown), face_count(thrown), thrown.mirror
    spread = math.tan(angle) if count == 1 else 1.0
    right, up, ahead = light_basis(axis)
    to_cube = np.eye(4)
    to_cube[:3, :3] = ahead, up / spread, right / spread
    to_cube[:3, 3] = to_cube[:3, :3] @ -thrown.image.position
    reach = size / (size - 2 * MARGIN)
    front = mirror.plane - CLEARANCE * EVERYWHERE
    maps = []
    for lens in cube_lenses((0.0, 0.0, 0.0), size, LAMP_NEAR, reach)[:count]:
        opening = replace(lens.view(), matrix=lens.matrix @ to_cube, front=front)
        outgoing = replace(opening, clip_plane=front)
        incoming = replace(outgoing, matrix=outgoing.matrix @ mirror.reflection, mirrored=True)
        maps.append(ShadowMap(outgoing, (), incoming, mirror, opening))
    return ThrownMaps(maps, to_cube, 0.5 / reach, 2 * reach * spread / size)


def _beam(thrown: ThrownLamp) -> tuple[Vec3, float]:
    """The axis and the half angle of a cone that holds all of the light."""
    image = thrown.image
    return (image.axis, image.outer) if image.axis and image.outer < thrown.angle else (thrown.axis, thrown.angle)
