"""Plans shadow maps. They are fitted to the scene and not to the camera, so they hold in mirrors and never crawl."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tain.core import maths
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.systems.scene.lights import Lamp, Lighting, Sun, ThrownLamp
from tain.systems.scene.scene import Origin, Scene
from tain.systems.views.plan import Shot
from tain.systems.views.quality import Quality
from tain.systems.views.shadow_map import CLEARANCE, LAMP_NEAR, MARGIN, ShadowMap, light_basis
from tain.systems.views.sun_fits import Fit, fit_sun
from tain.systems.views.thrown_lamps import ThrownMaps, face_count, thrown_maps
from tain.systems.views.view import EVERYWHERE, View, cube_lenses, square_lenses

_MOST_MAPS = 4  # of one sun
_THROW = 4096.0  # metres from a mirror within which things stop its light
_SUN_VECTORS, _LAMP_VECTORS, _THROWN_LAMP_VECTORS = 3 + 3 * _MOST_MAPS, 7, 8  # in the structs of lights.glsl
_NO_MAPS = (0,) * 4 * (_SUN_VECTORS - 2)
_TO_TEXTURE = np.array([(0.5, 0, 0, 0.5), (0, 0.5, 0, 0.5), (0, 0, 0.5, 0.5), (0, 0, 0, 1)])


class Shadows(NamedTuple):
    """The layers of the two shadow textures, and all lights as `lights.glsl` reads them."""

    sun_maps: list[ShadowMap]
    small_maps: list[ShadowMap]
    small_size: int
    close_maps: int  # the most that a sun has beside its wide one
    translucent: bool  # whether anything translucent casts a shadow
    numbers: list[float]


def plan_shadows(scene: Scene, lighting: Lighting, quality: Quality, shots: Sequence[Shot]) -> Shadows:
    """The maps that these lights need, and the numbers that shade with them."""
    if not (lighting.lamps or lighting.thrown or (lighting.suns and lighting.suns[0].shadows)):
        return Shadows([], [], 0, 0, False, _unshadowed_numbers(lighting.suns))
    size, numbers = quality.shadow_size, []
    casting = [sun for sun in lighting.suns if sun.shadows]
    sun_maps: list[ShadowMap] = []
    floor, floor_top = _floor(scene) if casting or any(lamp.shadows for lamp in lighting.lamps) else ((), 0.0)
    close = 0
    for sun in casting:
        basis = light_basis(-sun.toward)
        fits = fit_sun(scene, basis, shots, _MOST_MAPS)
        views, close = [_parallel_view(basis, fit, size) for fit in fits], max(close, len(fits) - 1)
        numbers += _sun_numbers(sun, len(sun_maps), views, [fit.width / size for fit in fits])
        sun_maps += [ShadowMap(view, floor if sun.toward.y > 0 else ()) for view in views]
    numbers += _unshadowed_numbers(lighting.suns[len(casting) :])

    layers = len(lighting.thrown) + sum(1 if lamp.axis else 6 for lamp in lighting.lamps if lamp.shadows)
    layers += sum(map(face_count, lighting.thrown_lamps))
    small = max(size // (2 if layers <= 24 else 4 if layers <= 96 else 8), 16)
    small_maps: list[ShadowMap] = []
    for sun in lighting.thrown:
        shadow_map, texel = _thrown_map(sun, min(scene.reach, _THROW), small)
        numbers += _sun_numbers(sun, len(small_maps), [shadow_map.view], [texel])
        small_maps.append(shadow_map)
    for lamp in lighting.lamps:
        views, reach = _lamp_views(lamp, small) if lamp.shadows else ([], 1.0)
        numbers += _lamp_numbers(lamp, len(small_maps), views, reach, small)
        skip = (floor if lamp.position.y > floor_top else ()) + _bulb(scene, lamp)
        small_maps += [ShadowMap(view, skip) for view in views]
    for thrown in lighting.thrown_lamps:
        planned = thrown_maps(thrown, small)
        numbers += _thrown_lamp_numbers(thrown, len(small_maps), planned)
        small_maps += [each._replace(skip=_bulb(scene, thrown.image)) for each in planned.maps]
    numbers += [0.0] * 4 * _THROWN_LAMP_VECTORS * (lighting.thrown_lamp_slots - len(lighting.thrown_lamps))
    translucent = scene.has_translucent_casters and bool(sun_maps or small_maps)
    return Shadows(sun_maps, small_maps, small, close, translucent, numbers)


def measured_from(origin: Origin, numbers: list[float], lighting: Lighting) -> list[float]:
    """The numbers of a `Shadows` for points that are measured from an origin."""
    if not any(origin):
        return numbers
    vectors = np.array(numbers, float).reshape(-1, 4)
    counts = _SUN_VECTORS * (len(lighting.suns) + len(lighting.thrown)), _LAMP_VECTORS * len(lighting.lamps)
    suns, lamps, thrown = np.split(vectors, np.cumsum(counts))
    suns, lamps = suns.reshape(-1, _SUN_VECTORS, 4), lamps.reshape(-1, _LAMP_VECTORS, 4)
    thrown = thrown.reshape(-1, _THROWN_LAMP_VECTORS, 4)
    lamps[:, 0, :3] -= origin
    thrown[:, 0, :3] -= origin
    for lookups in (suns[:, 3:], lamps[:, 3:], thrown[:, 4:]):
        lookups[..., 3] += lookups[..., :3] @ origin
    return list(vectors.ravel().tolist())


def _bulb(scene: Scene, lamp: Lamp) -> tuple[int, ...]:
    """The cluster of a lamp's own mesh, if it has one, which does not stop its light."""
    return (scene.cluster_of(scene.solos[lamp.entity]),) if lamp.entity in scene.solos else ()


def _floor(scene: Scene) -> tuple[tuple[int, ...], float]:
    """A cluster that everything else stands on or above, if there is one, and its top. Light from above can skip it."""
    heights, halves = scene.clusters[1], scene.clusters[5]
    if len(heights) > 1:
        tops, bottoms = heights + halves, heights - halves
        lowest = int(tops.argmin())
        bottoms[lowest] = np.inf
        if bottoms.min() > tops[lowest] - 1e-4 and scene.is_convex(lowest):
            return (lowest,), float(tops[lowest])
    return (), 0.0


def _parallel_view(basis: Array, fit: Fit, size: int) -> View:
    """An orthographic view whose centre moves by whole texels."""
    width, (near, far) = fit.width, fit.depths
    snap = max(fit.snap, width / size)
    x, y = (round(part / snap) * snap for part in fit.centre.tolist())
    matrix = np.eye(4)
    matrix[:3, :3] = basis * np.array([[2 / width], [2 / width], [2 / (far - near)]])
    matrix[:3, 3] = -2 * x / width, -2 * y / width, -(far + near) / (far - near)
    return _depth_view(matrix, size, EVERYWHERE)


def _depth_view(matrix: Array, size: int, front: Array) -> View:
    return View(matrix, np.eye(4), front, (0, 0, size, size), True, EVERYWHERE)


def _thrown_map(sun: Sun, reach: float, size: int) -> tuple[ShadowMap, float]:
    """A map over the mirror itself, whose depth is height above it, and the width of its texels."""
    assert sun.mirror is not None
    plane, corners = sun.mirror.plane, sun.mirror.outline[:, :3]
    across = maths.unit(corners[1] - corners[0])
    axes = np.array([across, np.cross(plane[:3], across)])
    flat = corners @ axes.T
    halves = np.ptp(flat, axis=0) / 2 * size / (size - 2 * MARGIN)
    on_mirror = np.column_stack([axes, -(flat.min(0) + flat.max(0)) / 2]) / halves[:, None]
    front = plane - CLEARANCE * EVERYWHERE

    def along(direction: Vec3) -> View:
        slide = np.eye(4) - np.outer((*direction, 0), plane) / (plane[:3] @ direction)
        depth = front * 2 / (reach + 1) - EVERYWHERE
        return _depth_view(np.vstack([on_mirror @ slide, depth, EVERYWHERE]), size, front)

    outgoing = along(sun.toward)
    return ShadowMap(outgoing, (), along(sun.source), sun.mirror, outgoing), 2 * float(halves.max()) / size


@lru_cache(maxsize=64)
def _lamp_views(lamp: Lamp, size: int) -> tuple[list[View], float]:
    reach = (math.tan(lamp.outer) if lamp.axis else 1.0) * size / (size - 2 * MARGIN)
    if lamp.axis:
        lenses = square_lenses(light_basis(lamp.axis)[None], np.array(lamp.position), size, LAMP_NEAR, reach)
    else:
        lenses = cube_lenses(lamp.position, size, LAMP_NEAR, reach)
    return [lens.view() for lens in lenses], reach


def _sun_numbers(sun: Sun, layer: int, views: list[View], texels: list[float]) -> list[float]:
    lookups = [number for view in views for number in (_TO_TEXTURE[:3] @ view.matrix).ravel().tolist()]
    unused = [0.0] * (_MOST_MAPS - len(views))
    return [*sun.toward, layer, *sun.color, texels[0], *texels[1:], *unused, 0, *lookups, *unused * 12]


def _unshadowed_numbers(suns: list[Sun]) -> list[float]:
    numbers: list[float] = []
    for sun in suns:
        numbers += (*sun.toward, 0, *sun.color, 0, *_NO_MAPS)
    return numbers


def _lamp_numbers(lamp: Lamp, layer: int, views: list[View], reach: float, size: int) -> list[float]:
    lookup = [0.5 / reach, LAMP_NEAR] + [0.0] * 14
    if lamp.axis and views:
        lookup = (_TO_TEXTURE @ views[0].matrix).ravel().tolist()
    return [*lamp.position, layer, *lamp.color, 2 * reach / size, *_cone(lamp), *lookup]


def _thrown_lamp_numbers(thrown: ThrownLamp, layer: int, planned: ThrownMaps) -> list[float]:
    image, faces = thrown.image, (planned.face_scale, LAMP_NEAR, len(planned.maps), 0)
    lookup = (*planned.to_cube[:3].ravel().tolist(), *thrown.mirror.plane.tolist())
    return [*image.position, layer, *image.color, planned.texel, *_cone(image), *faces, *lookup]


def _cone(lamp: Lamp) -> list[float]:
    """Its product with the direction to the lamp, and 1, is 0 at the edge of the beam and 1 where that is full."""
    if not lamp.axis:
        return [0.0, 0.0, 0.0, 1.0]
    steepness = 1 / max(math.cos(lamp.inner) - math.cos(lamp.outer), 1e-5)
    return [*(lamp.axis * -steepness), -math.cos(lamp.outer) * steepness]
