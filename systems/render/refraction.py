"""The variants and the uniforms with which glass and water are imitated."""

from __future__ import annotations

import math
from functools import lru_cache
from operator import truediv
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tain.assets.geometry import Geometry
from tain.core.maths import Array
from tain.systems.render.blur import ORTHOGRAPHIC_DISTANCE, readable_pixels
from tain.systems.render.composite import SKY_DISTANCE
from tain.systems.render.gl.program import Program
from tain.systems.render.painter import Painter
from tain.systems.render.shader_keys import BodyKey, ShadeKey, Stores, WaterKey
from tain.systems.scene.batches import Batch
from tain.systems.scene.scene import Origin
from tain.systems.views.quality import Quality
from tain.systems.views.view import View

_MOST_PLANES = 32
_BOX = tuple([number for axis in np.vstack([np.eye(3), -np.eye(3)]).tolist() for number in (*axis, -1.0)])
_SUNLIT_DEPTH = 0.5  # metres of water that are taken to lie over things, where the true depth is not at hand
_FEWEST_STEPS = 3
_THIN = 0.1  # of its width


class _Body(NamedTuple):
    """A simple stand-in for a mesh's inside, in a space in which it reaches from about -1 to 1."""

    to_body: Array
    planes: tuple[float, ...]  # that bound it; none for a round one
    radius: float  # of the ball that has as much volume to its area


_bodies: WeakKeyDictionary[Geometry, _Body] = WeakKeyDictionary()


def body_key(painter: Painter, batch: Batch) -> BodyKey:
    """How body.glsl finds the way through a batch of glass or water."""
    if not painter.scene.refractors[batch.entity].is_solid:
        return BodyKey(sheet=True)
    body = _body_of(batch.geometry)
    scales = map(math.hypot, *painter.scene.matrix_in(batch)[:, :3].tolist())
    thinnest, middle, _ = sorted(map(truediv, scales, body.to_body.diagonal().tolist()))
    return BodyKey(len(body.planes) // 4 or None, thin=body.radius * thinnest < _THIN * middle)


def set_body(painter: Painter, program: Program, batch: Batch) -> None:
    """Give body.glsl its numbers."""
    scene = painter.scene
    stuff, depth, radius = scene.refractors[batch.entity], _SUNLIT_DEPTH, 0.0
    if stuff.is_solid:
        body = _body_of(batch.geometry)
        to_body = body.to_body.dot(_inverse(scene.matrix_in(batch).tobytes(), painter.origin))
        depth, radius = 0.5 * body.radius / (max(map(math.hypot, *to_body[:3, :3].T.tolist())) + 1e-30), body.radius
        program.set("u_to_body", tuple(to_body[:3].ravel().tolist()))
        program.set("u_planes", body.planes)
    program.set("u_stuff", (*stuff.absorption, stuff.ior, depth, radius, 0, 0))


@lru_cache(maxsize=2048)
def _inverse(matrix: bytes, origin: Origin) -> Array:
    """From the space that is drawn in to a mesh's own. Every view and shadow map asks for it."""
    placement = np.vstack([np.frombuffer(matrix).reshape(3, 4), (0, 0, 0, 1)])
    placement[:3, 3] -= origin
    return np.linalg.pinv(placement)


def water_key(view: View, stores: Stores, samples: int, quality: Quality) -> ShadeKey:
    """The variant that lays one of its two views into water."""
    assert view.subview is not None and view.composite.water is not None
    steps = max(quality.march_steps * 2 // 3, _FEWEST_STEPS) if view.composite.distorts else None
    water = WaterKey(samples, view.subview.index_ratio != 1, bool(view.composite.water.waves), steps)
    return ShadeKey(stores, blends=view.stacked, water=water)


def set_water(program: Program, parent: View, view: View, size: tuple[int, int], time: float) -> None:
    """Give that variant its numbers, for a canvas of this size."""
    water, aperture = view.composite.water, view.aperture
    assert view.subview is not None and water is not None
    absorption, ratio = ((0, 0, 0), water.ior) if aperture.back else (water.absorption, 1 / water.ior)
    squash = abs(float(aperture.plane[:3] @ view.subview.transform[:3, :3] @ aperture.plane[:3]))
    pixel = 2 * math.hypot(*parent.rays[:3, 1].tolist()) / size[1]
    sky = ORTHOGRAPHIC_DISTANCE if view.orthographic else SKY_DISTANCE
    numbers = (*absorption, ratio, *aperture.plane[:3].tolist(), squash, water.waves, time, pixel, view.strength)
    program.set(
        "u_water", (*numbers, size[0] / 2, size[1] / 2, sky, -1 if aperture.back else 1, *readable_pixels(view))
    )


def _body_of(geometry: Geometry) -> _Body:
    if geometry not in _bodies:
        _bodies[geometry] = _fit(geometry)
    return _bodies[geometry]


def _fit(geometry: Geometry) -> _Body:
    """A mesh of few faces is itself if it is convex, and else its box. Any other is round."""
    low, high = geometry.vertices.min(0).astype(float), geometry.vertices.max(0).astype(float)
    centre, faces = (low + high) / 2, geometry.faces or ()
    is_round = not 0 < len(faces) <= _MOST_PLANES
    corners = geometry.vertices[geometry.triangles] - centre
    halves = np.maximum(_spread(corners) if is_round else (high - low) / 2, 1e-9)
    to_body = np.diag([*(1 / halves), 1])
    to_body[:3, 3] = -centre / halves
    first, second, third = (corners / halves).transpose(1, 0, 2)
    crosses = np.cross(second - first, third - first)
    areas = np.linalg.norm(crosses, axis=1)
    radius = min(max(abs(float((first * crosses).sum())) / (float(areas.sum()) + 1e-30), 0.02), 1.0)
    if is_round:
        return _Body(to_body, (), radius)
    largest = [face.triangles[areas[face.triangles].argmax()] for face in faces]
    normals = crosses[largest] / areas[largest, None]
    planes = np.column_stack([normals, -(normals * first[largest]).sum(1)])
    convex = (((geometry.vertices - centre) / halves) @ normals.T + planes[:, 3] < 1e-3).all()
    return _Body(to_body, tuple(planes.ravel().tolist()) if convex else _BOX, radius)


def _spread(corners: Array) -> Array:
    """The half-axes of the ellipsoid whose volume is spread as a mesh's is, to which a spout adds little."""
    volumes = np.linalg.det(corners)  # of the tetrahedra from the origin to each triangle, six times over
    shares, sums = volumes / (volumes.sum() or 1.0), corners.sum(1)
    mean, mean_square = shares @ sums / 4, shares @ (sums**2 + (corners**2).sum(1)) / 20
    return np.asarray(np.sqrt(5 * np.abs(mean_square - mean**2)))
