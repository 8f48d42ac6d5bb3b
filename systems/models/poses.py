"""Writes the numbers of a model's clips into its parts."""

from __future__ import annotations

import numpy as np

from tain.assets.models.clips import blend
from tain.assets.models.data import ModelData
from tain.components.mesh import Morph
from tain.components.model import Model
from tain.components.transform import Transform
from tain.core.maths import POSE, Array
from tain.core.record import Host
from tain.core.schema import record_of
from tain.systems.models.parts import update_parts


def follow_cue(model: Model) -> None:
    """Set a model's layers anew if its fields have changed. It is no hook, since a live edit runs none."""
    cue, before = model.wanted_cue, model.cue
    if cue != before or any(layer.name not in model.data.animations for layer in model.layers):  # as in a damaged save
        if before and model.layers and before.digest != cue.digest:  # the old clips may have moved other parts
            rest(model, np.arange(len(model.data.rest_poses)))
        model.layers, model.faded = model.layers_now()
        model.cue, model.elapsed = cue, 0


def pose(model: Model) -> None:
    """Show a model's clips as they are now."""
    (layers, faded), data = model.layers_now(), model.data
    if layers:
        mix = [(data.animations[each.name], np.array([each.time]), np.array([each.weight(faded)])) for each in layers]
        _write_one(model, *blend(data.rest_poses, mix))


def rest(model: Model, places: Array) -> None:
    """Put some of the numbers of a model's poses back to what they are at rest."""
    _write_one(model, places, model.data.rest_poses[places, None])


def _write_one(model: Model, places: Array, numbers: Array) -> None:
    if (record := record_of(model)) is not None:
        update_parts(model, model.parts)
        write_poses(record.world, model.data, np.array([node_rows(record.world, model)], int).T, places, numbers)


def node_rows(world: Host, model: Model) -> list[int]:
    """The row of each of a model's nodes in the world's tables, or -1 for one that has been despawned."""
    records = map(world.find, model.entities[1 : len(model.data.nodes) + 1])
    return [-1 if record is None else record.row for record in records]


def write_poses(world: Host, data: ModelData, node_rows: Array, places: Array, numbers: Array) -> None:
    """Set parts from clips' numbers. Each array but `places` has a column for each copy of the model."""
    if data.morph_places:
        for node, own in data.morph_places.items():
            if (lines := (places >= own.start) & (places < own.stop)).any():
                _write_weights(world, node_rows[node], numbers[lines][places[lines].argsort()])
        moves = places < len(node_rows) * POSE
        places, numbers = places[moves], numbers[moves]
    if len(places):
        _write_transforms(world, node_rows, places, numbers)


def _write_weights(world: Host, rows: Array, weights: Array) -> None:
    table = world.table(Morph)
    there = (rows >= 0) & table.present[rows]
    tuples = np.fromiter(map(tuple, weights.T[there].tolist()), object)
    table.objects[Morph.weights.object_column, rows[there]] = tuples
    world.touch(Morph)


def _write_transforms(world: Host, node_rows: Array, places: Array, numbers: Array) -> None:
    table, rows = world.table(Transform).numbers, node_rows[places // POSE]
    cells = rows + (places % POSE * table.shape[1])[:, None]
    if node_rows.min(initial=0) < 0:
        cells, numbers = cells[rows >= 0], numbers[rows >= 0]
    table.put(cells, numbers)
    world.touch(Transform)
