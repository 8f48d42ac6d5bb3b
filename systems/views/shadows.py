"""Plans shadow maps. They are fitted to the scene and not to the camera, so they hold in mirrors and never crawl."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tain.core import maths
from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.systems.reflection import MirrorPlane
from tain.systems.views.lights import Lamp, Lighting, Sun
from tain.systems.views.quality import Quality
from tain.systems.views.scene import Scene
from tain.systems.views.view import EVERYWHERE, Lens, View, cube_lenses, square_lenses

LAMP_NEAR = 0.01
MARGIN = 3  # texels around a map's edge, for its filter
_CLOSE_MAP = 32.0  # metres across a second, sharper map near the camera, in a scene too large for one
_CLEARANCE = 2e-3  # metres above a mirror from which things can block its light
_TO_TEXTURE = np.array([(0.5, 0, 0, 0.5), (0, 0.5, 0, 0.5), (0, 0, 0.5, 0.5), (0, 0, 0, 1)])


class ShadowMap(NamedTuple):
    """One layer of depth. A mirror's also has `incoming`, the sun's view of it, and is dark outside the mirror."""

    view: View
    skip: tuple[int, ...] = ()  # clusters that are left out
    incoming: View | None = None
    mirror: MirrorPlane | None = None


class Shadows(NamedTuple):
    """The layers of the two shadow textures, and all lights as `lights.glsl` reads them."""

    sun_maps: list[ShadowMap]
    small_maps: list[ShadowMap]
    small_size: int
    close_maps: bool
    numbers: list[float]


def plan_shadows(scene: Scene, lighting: Lighting, quality: Quality, lens: Lens) -> Shadows:
    """The maps that these lights need, and the numbers that shade with them."""
    size, numbers = quality.shadow_size, []
    casting = [sun for sun in lighting.suns if sun.shadows]
    fits = [_fit(scene, sun.toward) for sun in casting]
    close = any(fit.width > 1.5 * _CLOSE_MAP for fit in fits)
    sun_maps: list[ShadowMap] = []
    floor, floor_top = _floor(scene) if casting or any(lamp.shadows for lamp in lighting.lamps) else ((), 0.0)
    for sun, (basis, centre, width, depths) in zip(casting, fits, strict=True):
        wide = _parallel_view(basis, centre, width, depths, size, width / size)
        views = [wide]
        if close:
            ahead = basis[:2] @ (lens.rays[:3, 3] + lens.front[:3] * _CLOSE_MAP / 4)
            views.append(_parallel_view(basis, ahead, _CLOSE_MAP, depths, size, _CLOSE_MAP / 16))
        numbers += _sun_numbers(sun, len(sun_maps), wide, width / size, views[-1], _CLOSE_MAP / size)
        sun_maps += [ShadowMap(view, floor if sun.toward.y > 0 else ()) for view in views]
    for sun in lighting.suns[len(casting) :]:
        numbers += [*sun.toward, 0, *sun.color, 0] + [0] * 28

    layers = len(lighting.thrown) + sum(1 if lamp.axis else 6 for lamp in lighting.lamps if lamp.shadows)
    small = max(size // (2 if layers <= 24 else 4 if layers <= 96 else 8), 16)
    small_maps: list[ShadowMap] = []
    for sun in lighting.thrown:
        shadow_map, texel = _thrown_map(sun, scene.reach, small)
        numbers += _sun_numbers(sun, len(small_maps), shadow_map.view, texel, shadow_map.view, texel)
        small_maps.append(shadow_map)
    for lamp in lighting.lamps:
        views, reach = _lamp_views(lamp, small) if lamp.shadows else ([], 1.0)
        numbers += _lamp_numbers(lamp, len(small_maps), views, reach, small)
        skip = floor if lamp.position.y > floor_top else ()
        skip += (scene.cluster_of(scene.solos[lamp.entity]),) if lamp.entity in scene.solos else ()
        small_maps += [ShadowMap(view, skip) for view in views]
    return Shadows(sun_maps, small_maps, small, close, numbers)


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


@lru_cache(maxsize=16)
def _basis(ahead: Vec3) -> Array:
    right, up, back = maths.axes(maths.from_euler(maths.aim(ahead)))
    return np.array([right, up, -back])


class _Fit(NamedTuple):
    """The box that holds a sun's shadows, along its right, up and ahead."""

    basis: Array
    centre: Array
    width: float
    depths: tuple[float, float]


def _fit(scene: Scene, toward: Vec3) -> _Fit:
    basis, casters = _basis(-toward), scene.casters
    if not casters.any():
        return _Fit(basis, np.zeros(2), 1.0, (-1.0, 1.0))
    centres, halves = basis @ scene.clusters[:3], np.abs(basis) @ scene.clusters[4:]
    low, high = centres - halves, centres + halves
    step = max(16, scene.reach / 1024)  # whole steps, so that small movements leave the map as it is
    depths = (step * math.floor(low[2].min() / step - 0.01), step * math.ceil(high[2].max() / step + 0.01))
    least, most = low[:2, casters].min(1), high[:2, casters].max(1)
    # A floor cannot shadow itself, so shadows lie within the outline of all the rest.
    widest = int((halves[0] * halves[1] * casters).argmax())
    if len(casters) > 1 and scene.is_convex(widest):
        rest = np.arange(len(casters)) != widest
        least, most = np.maximum(least, low[:2, rest].min(1)), np.minimum(most, high[:2, rest].max(1))
    width = 2 ** (math.ceil(2 * math.log2(max(float((most - least).max()), 1e-3) * 1.02)) / 2)
    return _Fit(basis, (least + most) / 2, width, depths)


def _parallel_view(
    basis: Array, centre: Array, width: float, depths: tuple[float, float], size: int, snap: float
) -> View:
    """An orthographic view whose centre moves by whole texels."""
    x, y = (round(part / snap) * snap for part in centre.tolist())
    near, far = depths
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
    front = plane - _CLEARANCE * EVERYWHERE

    def along(direction: Vec3) -> View:
        slide = np.eye(4) - np.outer((*direction, 0), plane) / (plane[:3] @ direction)
        depth = front * 2 / (reach + abs(plane[3])) - EVERYWHERE
        return _depth_view(np.vstack([on_mirror @ slide, depth, EVERYWHERE]), size, front)

    return ShadowMap(along(sun.toward), (), along(sun.source), sun.mirror), 2 * float(halves.max()) / size


@lru_cache(maxsize=64)
def _lamp_views(lamp: Lamp, size: int) -> tuple[list[View], float]:
    reach = (math.tan(lamp.outer) if lamp.axis else 1.0) * size / (size - 2 * MARGIN)
    if lamp.axis:
        lenses = square_lenses(_basis(lamp.axis)[None], np.array(lamp.position), size, LAMP_NEAR, reach)
    else:
        lenses = cube_lenses(lamp.position, size, LAMP_NEAR, reach)
    return [lens.view() for lens in lenses], reach


def _sun_numbers(sun: Sun, layer: int, wide: View, texel: float, close: View, close_texel: float) -> list[float]:
    lookups = [(_TO_TEXTURE[:3] @ view.matrix).ravel().tolist() for view in (wide, close)]
    return [*sun.toward, layer, *sun.color, texel, close_texel, 0, 0, 0, *lookups[0], *lookups[1]]


def _lamp_numbers(lamp: Lamp, layer: int, views: list[View], reach: float, size: int) -> list[float]:
    cone, lookup = [0.0, 0.0, 0.0, 1.0], [0.5 / reach, LAMP_NEAR] + [0.0] * 14
    if lamp.axis:
        steepness = 1 / max(math.cos(lamp.inner) - math.cos(lamp.outer), 1e-5)
        cone = [*(lamp.axis * -steepness), -math.cos(lamp.outer) * steepness]
        lookup = (_TO_TEXTURE @ views[0].matrix).ravel().tolist() if views else lookup
    return [*lamp.position, layer, *lamp.color, 2 * reach / size, *cone, *lookup]
