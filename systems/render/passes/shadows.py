"""Draws the shadow maps whose contents have changed."""

from __future__ import annotations

from itertools import count

import esper

from tain.systems.render.frame import Frame
from tain.systems.render.gl.device import Device, Pipeline
from tain.systems.render.gl.textures import DepthLayers, Target
from tain.systems.render.painter import MASK
from tain.systems.render.programs import UNITS
from tain.systems.views.culling import Draw, cull, draws
from tain.systems.views.shadows import ShadowMap
from tain.systems.views.view import View

_CASTERS = Pipeline(writes_color=False, bias=(0.5, 4))
_OVERWRITE = Pipeline("always", writes_color=False, clamps_depth=True)
_BLOCKERS = Pipeline("always", writes_color=False)
_editions = count(1)


class _Atlas:
    """Layers of depth, and what each last showed."""

    def __init__(self, device: Device, side: int, layers: int) -> None:
        self.texture = DepthLayers(device, side, layers)
        self.targets = [Target(device, (side, side), None, self.texture, layer) for layer in range(layers)]
        self.shown: list[object] = [None] * layers
        self.state: object = None
        self.edition = 0

    def delete(self) -> None:
        for resource in (self.texture, *self.targets):
            resource.delete()


class ShadowPass(esper.Processor):
    """Keeps two textures of shadow maps current: the suns', and smaller ones for lamps and thrown light."""

    name = "shadows"

    def process(self, frame: Frame) -> None:
        shadows = frame.shadows
        atlases = [
            _updated(frame, "u_sun_shadows", shadows.sun_maps, frame.quality.shadow_size),
            _updated(frame, "u_small_shadows", shadows.small_maps, shadows.small_size),
        ]
        frame.shadow_maps = [atlas.texture if atlas else None for atlas in atlases]
        frame.light_state = (frame.light_state, [atlas and atlas.edition for atlas in atlases])


def _updated(frame: Frame, sampler: str, maps: list[ShadowMap], side: int) -> _Atlas | None:
    if not maps:
        return None
    painter, scene = frame.painter, frame.scene
    atlas = frame.targets.get((sampler, side, len(maps)), lambda: _Atlas(painter.device, side, len(maps)))
    state = (scene.version, frame.shadows.numbers, [each.skip for each in maps], painter.programs.edition)
    if state != atlas.state:
        _redraw(frame, atlas, maps, side)
        atlas.state = state
    atlas.texture.bind(UNITS[sampler], painter.images.sampler("shadow"))
    return atlas


def _redraw(frame: Frame, atlas: _Atlas, maps: list[ShadowMap], side: int) -> None:
    painter, scene = frame.painter, frame.scene
    views = [each.view for each in maps] + [each.incoming for each in maps if each.incoming]
    seen = cull(scene, views, (side, side)).seen & scene.casters
    incoming = iter(range(len(maps), len(views)))
    stale = []
    for layer, each in enumerate(maps):
        numbers = [layer, next(incoming)] if each.incoming else [layer]
        for cluster in each.skip:
            seen[layer, cluster] = False
        casters = seen[numbers].max(0) if each.incoming else seen[layer]
        shown = (each.view.matrix.tobytes(), each.mirror, scene.signature(casters), painter.programs.edition)
        if shown != atlas.shown[layer]:
            stale.append((layer, numbers, shown))
    if not stale:
        return
    painter.load(views)
    lists = draws(scene, seen)
    for layer, numbers, shown in stale:
        atlas.targets[layer].open()
        _draw_map(frame, maps[layer], side, [lists[number] for number in numbers])
        atlas.shown[layer] = shown
        frame.stats.views += len(numbers)
    frame.stats.shadow_maps += len(stale)
    atlas.edition = next(_editions)


def _draw_map(frame: Frame, shadow_map: ShadowMap, side: int, lists: list[list[Draw]]) -> None:
    painter, device, mirror = frame.painter, frame.painter.device, shadow_map.mirror
    device.clear(depth=0.0 if mirror else 1.0)
    device.scissor((1, 1, side - 2, side - 2))  # the rim stands for all that lies beyond the map
    if mirror and shadow_map.incoming:
        # Dark everywhere; open where the mirror is; dark again where something stands between it and the sun.
        batch = frame.scene.solos[mirror.entity]
        device.apply(_OVERWRITE)
        device.depth_range((1, 1))
        painter.look_through(shadow_map.view)
        painter.program_for(batch, MASK)
        painter.draw_face(batch, mirror.face, batch.first, None)
        device.apply(_BLOCKERS)
        device.depth_range((0, 0))
        _draw_casters(frame, shadow_map.incoming, lists[1])
    device.apply(_CASTERS)
    device.depth_range((0, 1))
    _draw_casters(frame, shadow_map.view, lists[0])


def _draw_casters(frame: Frame, view: View, batches: list[Draw]) -> None:
    painter = frame.painter
    painter.look_through(view)
    for batch, first, instances in batches:
        painter.program_for(batch, MASK)
        painter.draw(batch, first, instances, None)
