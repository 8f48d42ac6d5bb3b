"""One layer of shadow, as every kind of light plans it."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tain.core import maths
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.systems.scene.apertures import Aperture
from tain.systems.views.view import View

LAMP_NEAR = 0.01
MARGIN = 3  # texels around a map's edge, for its filter
CLEARANCE = 2e-3  # metres above a mirror from which things can block its light


class ShadowMap(NamedTuple):
    """One layer of depth. That of thrown light is dark outside its mirror, and where the way to the mirror is blocked.

    Attributes:
        view: Along the light.
        skip: Clusters that are left out.
        incoming: For thrown light, the view along its way to the mirror, texel for texel.
        mirror: The face that throws it.
        opening: As `view`, but it does not clip the mirror itself away.
    """

    view: View
    skip: tuple[int, ...] = ()
    incoming: View | None = None
    mirror: Aperture | None = None
    opening: View | None = None


@lru_cache(maxsize=16)
def light_basis(ahead: Vec3) -> Array:
    """Right, up and ahead for a light that shines this way."""
    right, up, back = maths.axes(maths.from_euler(maths.aim(ahead)))
    return np.array([right, up, -back])
