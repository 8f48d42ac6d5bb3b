"""Draws what stands in a light's way into its shadow map.

Solid things leave their depth. Translucent things in front of those leave the share of light that passes them all, and
in a further layer of depth, where the first of them is.
"""

from __future__ import annotations

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tain.assets.geometry import Geometry
from tain.systems.render.gl.device import Pipeline
from tain.systems.render.gl.textures import Target
from tain.systems.render.painter import Painter
from tain.systems.render.refraction import body_key, set_body
from tain.systems.render.shader_keys import MASK, MaskKey
from tain.systems.views.culling import Draw
from tain.systems.views.shadow_map import ShadowMap
from tain.systems.views.view import View

_SOLID_PART, _TRANSLUCENT_PART = MaskKey(keeps="solid"), MaskKey(keeps="translucent")
_BIAS = (0.5, 4)
# A sun's range of depth holds only what is near, and the rest is pressed flat against its ends.
_DEPTH = {clamps: Pipeline(writes_color=False, bias=_BIAS, clamps_depth=clamps) for clamps in (False, True)}
_DIM = {clamps: Pipeline("less_equal", False, blend="dim", bias=_BIAS, clamps_depth=clamps) for clamps in (False, True)}
_OVERWRITE = Pipeline("always", writes_color=False, clamps_depth=True)
_BLOCKERS = Pipeline("always", writes_color=False)
_DIM_ALL = Pipeline(depth=None, blend="dim")
_closed: WeakKeyDictionary[Geometry, bool] = WeakKeyDictionary()


class MapTargets(NamedTuple):
    """The layers of one map. The last two are there only if something translucent casts a shadow."""

    solid: Target
    passing: Target | None = None  # with the depth of `solid`
    first_translucent: Target | None = None


def draw_map(painter: Painter, shadow_map: ShadowMap, targets: MapTargets, lists: list[list[Draw]]) -> None:
    """Fill a map. `lists` has what its view sees, and then what its incoming view does."""
    device, mirror, incoming = painter.device, shadow_map.mirror, shadow_map.incoming
    _open(targets.solid, depth=0.0 if mirror else 1.0)
    if mirror and incoming and shadow_map.opening:
        # Dark everywhere; open where the mirror is; dark again where something stands between it and the light.
        batch = painter.scene.solos[mirror.entity]
        device.apply(_OVERWRITE)
        device.depth_range((1, 1))
        painter.look_through(shadow_map.opening)
        painter.program_for(batch, MASK)
        painter.draw_face(batch, mirror.face, batch.first, None)
        device.apply(_BLOCKERS)
        device.depth_range((0, 0))
        _draw_solid(painter, incoming, lists[1])
    clamps = shadow_map.view.orthographic and not mirror
    device.apply(_DEPTH[clamps])
    device.depth_range((0, 1))
    _draw_solid(painter, shadow_map.view, lists[0])
    if targets.passing is None or targets.first_translucent is None:
        return

    # The map of thrown sunlight is laid out as seen from where that goes.
    far_side = "front" if mirror and shadow_map.view.orthographic else "back"
    _open(targets.passing, color=(1, 1, 1, 1))
    device.apply(_DIM[clamps])
    _draw_translucent(painter, shadow_map.view, lists[0], far_side)
    if incoming:
        device.apply(_DIM_ALL)
        _draw_translucent(painter, incoming, lists[1], "back")
    _open(targets.first_translucent, depth=1.0)
    device.apply(_DEPTH[clamps])
    _draw_translucent(painter, shadow_map.view, lists[0], far_side)
    if incoming:
        device.apply(_BLOCKERS)
        device.depth_range((0, 0))
        _draw_translucent(painter, incoming, lists[1], "back")


def _open(target: Target, color: tuple[float, ...] | None = None, depth: float | None = None) -> None:
    target.open()
    target.device.clear(color, depth)
    target.device.scissor((1, 1, target.size[0] - 2, target.size[1] - 2))  # the rim stands for all beyond the map


def _draw_solid(painter: Painter, view: View, batches: list[Draw]) -> None:
    painter.look_through(view)
    for batch, first, instances in batches:
        if batch.entity in painter.scene.refractors:
            continue
        material = batch.material
        translucent = material.alpha == "blend"
        if not translucent or material.map("texture") or material.shader:  # so that soft-edged leaves shade each other
            painter.program_for(batch, _SOLID_PART if translucent else MASK)
            painter.draw(batch, first, instances, None)


def _draw_translucent(painter: Painter, view: View, batches: list[Draw], far_side: str) -> None:
    """Light goes through as many surfaces as an eye would see, but a lone pane stops it from either side."""
    painter.look_through(view)
    for batch, first, instances in batches:
        if batch.entity in painter.scene.refractors:
            body = body_key(painter, batch)
            set_body(painter, painter.program_for(batch, MaskKey(body=body)), batch)
            painter.draw(batch, first, instances, None if body.sheet else far_side)
        elif batch.material.alpha == "blend":
            shows_near_side_only = not batch.material.two_sided and _is_closed(batch.geometry)
            painter.program_for(batch, _TRANSLUCENT_PART)
            painter.draw(batch, first, instances, far_side if shows_near_side_only else None)


def _is_closed(geometry: Geometry) -> bool:
    """Whether about as much of it faces each way as faces the other."""
    if geometry not in _closed:
        first, second, third = geometry.vertices[geometry.triangles].astype(float).transpose(1, 0, 2)
        areas = np.cross(second - first, third - first)
        _closed[geometry] = bool(np.linalg.norm(areas.sum(0)) < 0.01 * np.linalg.norm(areas, axis=1).sum())
    return _closed[geometry]
