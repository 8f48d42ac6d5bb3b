"""Draws the shadow maps whose contents have changed."""

from __future__ import annotations

import math
from itertools import chain, count, product

import esper
import numpy as np

from tain.systems.render.casters import MapTargets, draw_map
from tain.systems.render.frame import Frame
from tain.systems.render.gl.device import Device
from tain.systems.render.gl.textures import Layers, Target
from tain.systems.render.programs import UNITS
from tain.systems.views.culling import cull, draws
from tain.systems.views.plan import PRECISE_WITHIN, origin_for
from tain.systems.views.shadow_map import ShadowMap
from tain.systems.views.view import View

_editions = count(1)


class _Atlas:
    """Shadow maps, and what each last showed. With `translucent` they have room for translucent things."""

    def __init__(self, device: Device, side: int, maps: int, translucent: bool) -> None:
        self.texture = Layers(device, "depth", side, 2 * maps if translucent else maps)
        self.passing = Layers(device, "bytes", side, maps) if translucent else None
        self.targets = []
        for layer in range(maps):
            parts = [(None, layer), (self.passing, layer), (None, maps + layer)] if translucent else [(None, layer)]
            targets = [Target(device, (side, side), color, self.texture, part) for color, part in parts]
            self.targets.append(MapTargets(*targets))
        self.shown: list[object] = [None] * maps
        self.state: object = None
        self.edition = 0

    def delete(self) -> None:
        for resource in filter(None, chain((self.texture, self.passing), *self.targets)):
            resource.delete()


class ShadowPass(esper.Processor):
    """Keeps two textures of shadow maps current: the suns', and smaller ones for lamps and thrown light."""

    name = "shadows"

    def process(self, frame: Frame) -> None:
        shadows = frame.shadows
        if not (shadows.sun_maps or shadows.small_maps):
            frame.shadow_maps = [None, None]
            return
        atlases = [
            _updated(frame, "sun", shadows.sun_maps, frame.quality.shadow_size),
            _updated(frame, "small", shadows.small_maps, shadows.small_size),
        ]
        frame.shadow_maps = [atlas.texture if atlas else None for atlas in atlases]
        frame.light_state = (frame.light_state, [atlas and atlas.edition for atlas in atlases])


def _updated(frame: Frame, kind: str, maps: list[ShadowMap], side: int) -> _Atlas | None:
    if not maps:
        return None
    painter, scene = frame.painter, frame.scene
    layout = (side, len(maps), frame.shadows.translucent)
    atlas = frame.targets.get((f"{kind} shadows", *layout), lambda: _Atlas(painter.device, *layout))
    state = (scene.version, frame.shadows.numbers, [each.skip for each in maps], painter.programs.edition)
    if state != atlas.state:
        _redraw(frame, atlas, maps, side)
        atlas.state = state
    atlas.texture.bind(UNITS[f"u_{kind}_shadows"], painter.images.sampler("shadow"))
    if atlas.passing:
        atlas.passing.bind(UNITS[f"u_{kind}_passing"], painter.images.sampler("linear"))
    return atlas


def _redraw(frame: Frame, atlas: _Atlas, maps: list[ShadowMap], side: int) -> None:
    painter, scene = frame.painter, frame.scene
    views = [each.view for each in maps] + [each.incoming for each in maps if each.incoming]
    seen = cull(scene, views, (side, side)).seen & scene.casters
    incoming = iter(range(len(maps), len(views)))
    casters, numbers_by_layer = np.empty_like(seen[: len(maps)]), []
    for layer, each in enumerate(maps):
        numbers = [layer, next(incoming)] if each.incoming else [layer]
        for number, cluster in product(numbers, each.skip):
            seen[number, cluster] = False
        casters[layer] = seen[numbers].max(0) if each.incoming else seen[layer]
        numbers_by_layer.append(numbers)
    stale = []
    for layer, (each, signature) in enumerate(zip(maps, scene.signatures(casters), strict=True)):
        shown = (each.view.matrix.tobytes(), each.mirror, signature, painter.programs.edition)
        if shown != atlas.shown[layer]:
            stale.append((layer, numbers_by_layer[layer], shown))
    if not stale:
        return
    loaded, home = views + [each.opening for each in maps if each.opening], painter.origin
    painter.load(loaded)
    lists, is_vast = draws(scene, seen), math.dist(scene.centre, home) + scene.radius > PRECISE_WITHIN
    for layer, numbers, shown in stale:
        if is_vast and (origin := origin_for(_middle(maps[layer].view), home)) != painter.origin:
            painter.measure_from(origin)
            painter.load(loaded)
        draw_map(painter, maps[layer], atlas.targets[layer], [lists[number] for number in numbers])
        atlas.shown[layer] = shown
        frame.stats.views += len(numbers)
    if painter.origin != home:
        painter.measure_from(home)
    frame.stats.shadow_maps += len(stale)
    atlas.edition = next(_editions)


def _middle(view: View) -> list[float]:
    """The point in the middle of a view's picture and of its range of depth."""
    point: list[float] = np.linalg.lstsq(view.matrix[:3, :3], -view.matrix[:3, 3])[0].tolist()
    return point
