"""Keeps models up to date with their files, and plays their clips, all copies of a model at once."""

from __future__ import annotations

import numpy as np

from tain.assets.cache import Asset
from tain.assets.models.clips import blend
from tain.components.material import Material
from tain.components.model import Model, write_poses
from tain.components.model_parts import ModelPart
from tain.components.playback import clip_time
from tain.components.reflection import Attenuated, Mirror, Reflective
from tain.core.maths import Array
from tain.core.world import World


class _Plan:
    """What the systems have worked out, so that they go through the models only in a step when one has changed."""

    def __init__(self, world: World) -> None:
        self.parts_key: object = None
        self.clips_key: object = None
        self.troupes: list[_Troupe] = []


def update_models(world: World, dt: float) -> None:
    """Rebuild the models whose files have changed, and pass changed finishes on to their surfaces."""
    registry = world.registry
    if Model not in registry.members:
        return
    materials, rows = registry.table(Material), np.flatnonzero(registry.table(Model).present)
    rows = rows[materials.present[rows]]
    finishes = world.stamp(Mirror, Attenuated, Reflective), rows.tobytes(), materials.numbers.take(rows, 1).tobytes()
    plan, key = world.derived(_Plan), (Asset.reloads, finishes)
    if key != plan.parts_key:
        for _, (model,) in world.query(Model):
            if model._record is not None:  # rebuilding one may have despawned another that hung from it
                model._update_parts(model.parts)
        plan.parts_key = key


class _Troupe:
    """Copies of one model that have the same clips in their layers."""

    def __init__(self, models: list[Model]) -> None:
        self.data = models[0].data
        self.clips = [self.data.animations[layer.name] for layer in models[0]._layers]
        self.rows = np.array([model._row for model in models])
        self.layers = np.array([[layer[1:] for layer in model._layers] for model in models]).transpose(1, 2, 0)
        self.node_rows = np.array([model._node_rows() for model in models], int).T

    def pose(self, world: World, elapsed: Array, faded: Array) -> None:
        layers = [
            (clip, clip_time(time + speed * elapsed, clip.duration, loop), start + (goal - start) * faded)
            for clip, (time, speed, loop, start, goal) in zip(self.clips, self.layers, strict=True)
        ]
        write_poses(world, self.node_rows, *blend(self.data.rest_poses, layers))


def _troupes(world: World) -> list[_Troupe]:
    alike: dict[object, list[Model]] = {}
    for _, (model,) in world.query(Model):
        if model.data.animations or model._layers:
            model._follow_cue()
        if layers := model._layers:
            alike.setdefault((model.path, *[layer.name for layer in layers]), []).append(model)
    return list(map(_Troupe, alike.values()))


def play_clips(world: World, dt: float) -> None:
    """Advance every model's clips, and pose its parts."""
    registry = world.registry
    if Model not in registry.members:
        return
    plan, table = world.derived(_Plan), registry.table(Model)
    if plan.clips_key != (world.stamp(Model, ModelPart), Asset.reloads):
        plan.troupes = _troupes(world)
    elapsed, faded, ended = table["_elapsed"], table["_faded"], []
    for troupe in plan.troupes:
        rows, fading = troupe.rows, troupe.rows[faded[troupe.rows] < 1]
        elapsed[rows] += dt
        faded[fading] = np.minimum(faded[fading] + dt / np.maximum(table["fade"][fading], 1e-9) + 1e-12, 1)
        ended += registry.row_ids[fading[faded[fading] == 1]].tolist()
        troupe.pose(world, elapsed[rows], faded[rows])
        registry.touch(Model)
    plan.clips_key = (world.stamp(Model, ModelPart), Asset.reloads)
    for entity in ended:
        world.get(entity, Model)._end_fade()
