"""The way that light has come, for fog. Behind a subview that scales, it is no longer the distance to the moved eye."""

from __future__ import annotations

from tain.core.maths import Array
from tain.systems.views.subview import Subview

Legs = tuple[float, ...]  # twelve numbers for each, as fog.glsl reads them


def legs_through(subview: Subview, legs: Legs, rays: Array, orthographic: bool) -> Legs:
    """The legs of the view into a subview, given those of its parent and the parent's rays.

    A leg ends at each subview that changes lengths. It has the right, up and ahead of the view before that, each
    followed by its part in how far along a pixel's ray the aperture lies: in perspective, in the inverse of that.
    """
    if subview.keeps_lengths:
        return legs
    right, up, ahead, origin = (subview.aperture.plane @ rays).tolist()
    parts, divisor = ((right, up, origin), ahead) if orthographic else ((right, up, ahead), origin)
    for column, part in zip(rays[:3, :3].T.tolist(), parts, strict=True):
        legs += (*column, -part / divisor)
    return legs
