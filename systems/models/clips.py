"""Plays models' clips, all copies of a model at once."""

from __future__ import annotations

import numpy as np

from tain.assets.models.clips import blend
from tain.components.model import Model
from tain.components.model_parts import ModelPart
from tain.components.playback import clip_time, weights_of
from tain.core.maths import Array
from tain.core.schedule import only_with
from tain.core.world import World
from tain.systems.models.files import ModelFiles
from tain.systems.models.poses import follow_cue, node_rows, write_poses

_STATE = ("path", "clip", "speed", "loop", "cue", "layers", "entities")  # the fields that an instance is made from


class _Plan:
    """What has been worked out, so that the system goes through the models only in a step when one has changed."""

    def __init__(self, world: World) -> None:
        self.groups: list[_Group] = []
        self.groups_key: object = None
        self.instances: dict[int, _Instance] = {}  # by row
        self.instances_key: object = None


class _Instance:
    """What one model brings to its group. It holds for as long as the model's `state` is the same."""

    def __init__(self, world: World, row: int) -> None:
        model = world.get(world.row_entities[row], Model)
        if model.data.animations or model.layers:
            follow_cue(model)
        self.state = tuple([getattr(model, name) for name in _STATE])
        self.row, self.asset, self.clips = row, model.path, tuple([layer.name for layer in model.layers])
        self.layers = np.array([layer[1:] for layer in model.layers])
        self.node_rows = np.array(node_rows(world, model) if self.clips else (), int)


class _Group:
    """Copies of one model that have the same clips in their layers."""

    def __init__(self, instances: list[_Instance]) -> None:
        self.data = instances[0].asset.value
        self.clips = [self.data.animations[name] for name in instances[0].clips]
        self.rows = np.array([instance.row for instance in instances])
        self.layers = np.array([instance.layers for instance in instances]).transpose(1, 2, 0)
        self.node_rows = np.array([instance.node_rows for instance in instances]).T.copy()

    def pose(self, world: World, elapsed: Array, faded: Array) -> None:
        layers = [
            (clip, clip_time(time + speed * elapsed, clip.duration, loop), start + (goal - start) * faded)
            for clip, (time, speed, loop, start, goal) in zip(self.clips, self.layers, strict=True)
        ]
        write_poses(world, self.data, self.node_rows, *blend(self.data.rest_poses, layers))


def _regroup(world: World, plan: _Plan, revisions: object) -> None:
    """Sort the models into groups again. Only those that have changed are looked at closely."""
    table, key = world.table(Model), (world.stamp(ModelPart), revisions)
    known, plan.instances, plan.instances_key = plan.instances if key == plan.instances_key else {}, {}, key
    rows, fields = np.flatnonzero(table.present), [table.fields[name] for name in _STATE]
    columns = [table.objects[each.object_column] if each.keeps_object else table[each.name] for each in fields]
    alike: dict[object, list[_Instance]] = {}
    for row, state in zip(rows.tolist(), zip(*[column[rows].tolist() for column in columns], strict=True), strict=True):
        instance = known.get(row)
        if instance is None or instance.state != state:
            instance = _Instance(world, row)
        plan.instances[row] = instance
        if instance.clips:
            alike.setdefault((instance.asset, instance.clips), []).append(instance)
    plan.groups = list(map(_Group, alike.values()))


@only_with(Model)
def play_clips(world: World, dt: float) -> None:
    """Advance every model's clips, and pose its parts."""
    plan, table, revisions = world.derived(_Plan), world.table(Model), world.derived(ModelFiles).revisions(world)
    if plan.groups_key != (world.stamp(Model, ModelPart), revisions):
        _regroup(world, plan, revisions)
    elapsed, faded, ended = table["elapsed"], table["faded"], []
    for group in plan.groups:
        rows, fading = group.rows, group.rows[faded[group.rows] < 1]
        elapsed[rows] += dt
        faded[fading] = np.minimum(faded[fading] + dt / np.maximum(table["fade"][fading], 1e-9) + 1e-12, 1)
        ended += world.row_entities[fading[faded[fading] == 1]].tolist()
        group.pose(world, elapsed[rows], faded[rows])
        world.touch(Model)
    plan.groups_key = (world.stamp(Model, ModelPart), revisions)
    for entity in ended:
        _end_fade(world.get(entity, Model))


def _end_fade(model: Model) -> None:
    """Drop the clips that have faded out, which leaves the parts that only they moved to scripts."""
    playing = weights_of(model.clip)
    model.layers = tuple(layer for layer in model.layers if layer.name in playing)
