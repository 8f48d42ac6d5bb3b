"""Turns lines in the world into quads on the picture."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tain.core.maths import Array, unit
from tain.core.vector import to_color
from tain.inspector.viewport import Viewport
from tain.systems.render.gl.flat import FLAT_VERTEX
from tain.systems.views.view import View

_SIDES = np.array([(1, 0, 0, 1), (-1, 0, 0, 1), (0, 1, 0, 1), (0, -1, 0, 1)], float)  # of clip space
_MOST_REFLECTIONS = 12
_FLAT = [0, 1, 3]  # x, y and w, in which a line on the screen is a plane


class Wire(NamedTuple):
    """Segments shaped (count, 2, 3), `width` points wide. `reflected` ones show in mirrors and portals too."""

    segments: Array
    color: str
    opacity: float = 0.85
    width: float = 1.2
    reflected: bool = False


def quads_of(strokes: list[Wire], viewport: Viewport) -> Array:
    """Four vertices for each part of a segment that is in sight."""
    root, parts = viewport.shot.visible.views[0], [np.zeros(0, FLAT_VERTEX)]
    for stroke in strokes:
        ends = np.concatenate([stroke.segments, np.ones((len(stroke.segments), 2, 1))], 2)
        waiting, shown = [(root, _SIDES)], 0
        while waiting and shown <= _MOST_REFLECTIONS:
            (view, sides), shown = waiting.pop(0), shown + 1
            planes = np.vstack([sides @ view.matrix, view.front, view.clip_plane])
            clipped = _clipped(ends, planes) @ view.matrix.T
            clipped = clipped[(clipped[..., 3] > 1e-9).all(1)]
            parts.append(_quads(viewport.on_screen(clipped), stroke, 1.0 if view is root else 0.55))
            if stroke.reflected:
                waiting += [(child, np.vstack([sides, _edges(view, child)])) for child in view.children]
    return np.concatenate(parts)


def _edges(view: View, child: View) -> Array:
    """The planes of clip space that bound the face in which a view sees another."""
    corners = (child.aperture.outline @ view.matrix.T)[:, _FLAT]
    lines = np.cross(corners, np.roll(corners, -1, 0))
    planes = np.zeros((len(lines), 4))
    planes[:, _FLAT] = lines * np.sign(lines @ corners.mean(0))[:, None]
    return planes


def _clipped(ends: Array, planes: Array) -> Array:
    """What is in front of all the planes."""
    first, second = ends[:, 0] @ planes.T, ends[:, 1] @ planes.T
    crossing = np.divide(first, first - second, out=np.zeros_like(first), where=first != second)
    start, stop = np.where(first < 0, crossing, 0).max(1), np.where(second < 0, crossing, 1).min(1)
    kept = (start < stop) & ~((first < 0) & (second < 0)).any(1)
    shares, ends = np.stack([start, stop], 1)[kept, :, None], ends[kept]
    return np.asarray(ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * shares)


def _quads(ends: Array, stroke: Wire, strength: float) -> Array:
    along = unit(ends[:, 1] - ends[:, 0])
    across = along[:, ::-1] * (1, -1) * (stroke.width + 1) / 2  # its edges fade out
    vertices = np.zeros((len(ends), 2, 2), FLAT_VERTEX)
    vertices["position"] = ends[:, :, None] + across[:, None, None] * np.array([[-1], [1]])
    vertices["uv"] = (1 / 8, 0.5), (7 / 8, 0.5)
    vertices["color"] = [round(255 * each) for each in (*to_color(stroke.color), stroke.opacity * strength)]
    return vertices.ravel()
