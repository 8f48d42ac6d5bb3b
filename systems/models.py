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

_STATE = ("path", "clip", "speed", "loop", "_cue", "_layers", "_entities")  # the fields that a role is made from


class _Plan:
    """What the systems have worked out, so that they go through the models only in a step when one has changed."""

    def __init__(self, world: World) -> None:
        self.parts_key: object = None
        self.clips_key: object = None
        self.troupes: list[_Troupe] = []
        self.roles: dict[int, _Role] = {}  # by row
        self.roles_key: object = None


def update_models(world: World, dt: float) -> None:
    """Rebuild the models whose files have changed, and pass changed finishes on to their surfaces."""
    if not world.having(Model):
        return
    materials, rows = world.table(Material), np.flatnonzero(world.table(Model).present)
    rows = rows[materials.present[rows]]
    finishes = world.stamp(Mirror, Attenuated, Reflective), rows.tobytes(), materials.numbers.take(rows, 1).tobytes()
    plan, key = world.derived(_Plan), (Asset.reloads, finishes)
    if key != plan.parts_key:
        for _, (model,) in world.query(Model):
            if model._record is not None:  # rebuilding one may have despawned another that hung from it
                model._update_parts(model.parts)
        plan.parts_key = key


class _Role:
    """What one model brings to its troupe. It holds for as long as the model's `state` is the same."""

    def __init__(self, model: Model) -> None:
        if model.data.animations or model._layers:
            model._follow_cue()
        self.state = tuple([getattr(model, name) for name in _STATE])
        self.row, self.asset, self.clips = model._row, model.path, tuple([layer.name for layer in model._layers])
        self.layers = np.array([layer[1:] for layer in model._layers])
        self.node_rows = np.array(model._node_rows() if self.clips else (), int)


class _Troupe:
    """Copies of one model that have the same clips in their layers."""

    def __init__(self, roles: list[_Role]) -> None:
        self.data = roles[0].asset.value
        self.clips = [self.data.animations[name] for name in roles[0].clips]
        self.rows = np.array([role.row for role in roles])
        self.layers = np.array([role.layers for role in roles]).transpose(1, 2, 0)
        self.node_rows = np.array([role.node_rows for role in roles]).T.copy()

    def pose(self, world: World, elapsed: Array, faded: Array) -> None:
        layers = [
            (clip, clip_time(time + speed * elapsed, clip.duration, loop), start + (goal - start) * faded)
            for clip, (time, speed, loop, start, goal) in zip(self.clips, self.layers, strict=True)
        ]
        write_poses(world, self.node_rows, *blend(self.data.rest_poses, layers))


def _recast(world: World, plan: _Plan) -> None:
    """Sort the models into troupes again. Only those that have changed are looked at closely."""
    table, key = world.table(Model), (world.stamp(ModelPart), Asset.reloads)
    known, plan.roles, plan.roles_key = plan.roles if key == plan.roles_key else {}, {}, key
    rows, fields = np.flatnonzero(table.present), [table.fields[name] for name in _STATE]
    columns = [table.objects[each.object_column] if each.keeps_object else table[each.name] for each in fields]
    alike: dict[object, list[_Role]] = {}
    for row, state in zip(rows.tolist(), zip(*[column[rows].tolist() for column in columns], strict=True), strict=True):
        role = known.get(row)
        if role is None or role.state != state:
            role = _Role(world.get(world.row_entities[row], Model))
        plan.roles[row] = role
        if role.clips:
            alike.setdefault((role.asset, role.clips), []).append(role)
    plan.troupes = list(map(_Troupe, alike.values()))


def play_clips(world: World, dt: float) -> None:
    """Advance every model's clips, and pose its parts."""
    if not world.having(Model):
        return
    plan, table = world.derived(_Plan), world.table(Model)
    if plan.clips_key != (world.stamp(Model, ModelPart), Asset.reloads):
        _recast(world, plan)
    elapsed, faded, ended = table["_elapsed"], table["_faded"], []
    for troupe in plan.troupes:
        rows, fading = troupe.rows, troupe.rows[faded[troupe.rows] < 1]
        elapsed[rows] += dt
        faded[fading] = np.minimum(faded[fading] + dt / np.maximum(table["fade"][fading], 1e-9) + 1e-12, 1)
        ended += world.row_entities[fading[faded[fading] == 1]].tolist()
        troupe.pose(world, elapsed[rows], faded[rows])
        world.touch(Model)
    plan.clips_key = (world.stamp(Model, ModelPart), Asset.reloads)
    for entity in ended:
        world.get(entity, Model)._end_fade()


def plugin(world: World) -> None:
    """Keep models up to date, and play their clips."""
    world.add_system(update_models, "builtin")
    world.add_system(play_clips, "builtin")
