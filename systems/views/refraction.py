"""The view into a subview that bends light. No one eye sees just that, so it takes the nearest that there is."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.systems.views.subview import Subview

_MOST_SQUASH = 8.0
_WIDEST_FROM_BELOW = 0.4  # squeezes nearly all that is above the water into the round window that shows it


def refracted(subview: Subview, rays: Array, corners: list[tuple[float, float]], orthographic: bool) -> Subview:
    """The subview with what lies behind it squashed toward its face, as a pool looks shallower than it is.

    The squash is right for the steepest ray that meets the `corners` on the screen. All others then find what they
    should see between themselves and that one, so it is in the picture.
    """
    plane, ratio = subview.aperture.plane, subview.index_ratio
    cosine = _steepest(plane, rays, corners, orthographic)
    cosine_out = math.sqrt(max(1 - ratio * ratio * (1 - cosine * cosine), 0))
    squash = cosine_out / (ratio * max(cosine, 1e-6))
    if ratio > 1 and not orthographic:
        squash = _WIDEST_FROM_BELOW
    squash = min(max(squash, 1 / _MOST_SQUASH), _MOST_SQUASH)
    stretch = np.eye(4) + (squash - 1) * np.outer((*plane[:3], 0), plane)
    return replace(subview, transform=subview.transform @ stretch)


def _steepest(plane: Array, rays: Array, corners: list[tuple[float, float]], orthographic: bool) -> float:
    """The largest cosine between a plane's normal and a ray through a convex outline on the screen."""
    normal = plane[:3]
    if orthographic:
        return abs(float(normal @ rays[:3, 2])) / math.hypot(*rays[:3, 2].tolist())
    ways = np.array([(x, y, 1) for x, y in corners]) @ rays[:3, :3].T
    # Where they meet the plane, from the foot of an eye that is one unit above it.
    points = [Vec3(*point) for point in (ways / np.maximum(-ways @ normal, 1e-9)[:, None] + normal).tolist()]
    sides = [(point, following - point) for point, following in pairwise([*points, points[0]])]
    up = Vec3(*normal.tolist())
    turns = [point.cross(edge).dot(up) for point, edge in sides]
    if min(turns) >= 0 or max(turns) <= 0:
        return 1.0
    nearest = [point + edge * min(max(-point.dot(edge) / (edge.dot(edge) + 1e-30), 0), 1) for point, edge in sides]
    return 1 / math.sqrt(1 + min(point.dot(point) for point in nearest))
