"""Recognises the simple solid that a mesh stands for, wherever the mesh came from."""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np

from tain.assets.geometry import Geometry
from tain.core.maths import Array

_SLACK = 1e-3  # as a share of the mesh's size
_ROUND_SIDES = 12  # with fewer, a mesh is meant to have corners
_known: WeakKeyDictionary[Geometry, str | None] = WeakKeyDictionary()


def primitive_of(geometry: Geometry) -> str | None:
    """One of "box", "sphere", "capsule" and "cylinder", the last two about Y; None for any other shape."""
    if geometry not in _known:
        _known[geometry] = _recognised(geometry)
    return _known[geometry]


def _recognised(geometry: Geometry) -> str | None:
    if not len(geometry.triangles) or geometry.joints is not None:
        return None
    low, high = geometry.bounds
    half, points = (high - low) / 2, geometry.vertices - (low + high) / 2
    slack = _SLACK * half.max()
    if _is_box(geometry, points, half, slack):
        return "box"
    across, height = np.hypot(points[:, 0], points[:, 2]), np.abs(points[:, 1])
    radius, outer = across.max(), points[across > slack]
    sides = len(np.unique(np.arctan2(outer[:, 0], outer[:, 2]).round(2)))
    if sides < _ROUND_SIDES or half[::2].min() < 0.95 * radius:
        return None
    spine = max(half[1] - radius, 0)
    rings = len(np.unique((height / slack).round()))
    if rings > 2 and np.allclose(np.hypot(across, np.maximum(height - spine, 0)), radius, 0.02, 0):
        return "sphere" if spine <= 0.02 * radius else "capsule"
    on_rim = across > radius - slack
    both_ends = points[on_rim, 1].min() < 0 < points[on_rim, 1].max()
    if both_ends and (across <= slack).any() and ((on_rim | (across <= slack)) & (height > half[1] - slack)).all():
        return "cylinder"
    return None


def _is_box(geometry: Geometry, points: Array, half: Array, slack: float) -> bool:
    """Whether its triangles lie in the sides of its bounds, and cover them."""
    corners = points[geometry.triangles]
    in_a_side = (np.abs(corners.mean(1)) >= half - slack).any(1)
    area = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1).sum() / 2
    sides = 4 * (half * np.roll(half, 1)).sum() * (2 if half.min() > 0 else 1)
    return bool(in_a_side.all() and abs(area - sides) <= _SLACK * sides)
