"""Fits a model to its entity, turns characters head first, and points a file's suns the way of their objects."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tain.components.camera import Camera
from tain.components.character import Character
from tain.components.lighting import DirectionalLight
from tain.components.mesh import Mesh
from tain.components.model import Model
from tain.components.model_parts import ModelPart
from tain.components.transform import Parent, Transform
from tain.core.maths import IDENTITY
from tain.core.record import Record
from tain.core.schedule import only_with
from tain.core.schema import record_of
from tain.core.vector import Vec3
from tain.core.world import World

_HALF_TURN = (0.0, 1.0, 0.0, 0.0)
_LOOKS = (Mesh, Model, ModelPart, Camera)


class _Seen:
    """The characters and parents as they were when models were last looked for among them."""

    def __init__(self, world: World) -> None:
        self.stamp: object = None


def place_root(model: Model) -> None:
    """Scale, move and turn the entity that all of a model's parts hang from."""
    record = record_of(model)
    root = record.world.try_get(model.entities[0], Transform) if record is not None and model.entities else None
    if record is None or root is None:
        return
    if not model.steered and (_is_steered(record) or _is_body_of_steered(record)):
        model.steered = True
    offset, scale = Vec3(), model.fit_scale
    if model.fit is not None:
        low, high = model.data.bounds
        offset = ((low + high) / 2).replace(y=low.y) * -scale
    root.scale, root.quaternion = scale, _HALF_TURN if model.turned else IDENTITY
    root.position = (-offset.x, offset.y, -offset.z) if model.turned else offset


def _is_steered(record: Record) -> bool:
    return Character in record or (Transform in record and record[Transform].look_at is not None)


def _is_body_of_steered(record: Record) -> bool:
    """Whether a model stands for a steered parent that has no look of its own, and is not just something it holds."""
    if Parent not in record:
        return False
    parent, transform = record.world.record(record[Parent].entity), record[Transform]
    upright_and_centred = transform.quaternion == IDENTITY and transform.x == transform.z == 0
    if not (upright_and_centred and parent.keys().isdisjoint(_LOOKS)):
        return False
    return _is_steered(parent) or (Transform in parent and _is_body_of_steered(parent))


def _with_bodies(record: Record) -> Iterator[Record]:
    """The models that an entity is, or that may stand for it."""
    if Model in record:
        yield record
    elif record.keys().isdisjoint(_LOOKS):
        for child in record.world.children(record.entity):
            yield from _with_bodies(record.world.record(child))


def aimed(record: Record) -> None:
    """Turn the model of an entity that has just been told where to look."""
    for body in _with_bodies(record):
        if not body[Model].steered and (body is record or _is_body_of_steered(body)):
            place_root(body[Model])


@only_with(Model)
def turn_characters(world: World, dt: float) -> None:
    """Turn the models that have become characters, or the bodies of characters, since they were spawned."""
    seen, stamp = world.derived(_Seen), (world.member_stamp(Character), world.stamp(Parent))
    if stamp == seen.stamp or not world.having(Character):
        return
    seen.stamp, models, walks = stamp, world.table(Model), world.table(Character).present
    rows = np.flatnonzero(models.present & (models["steered"] == 0))
    parents, carriers = world.table(Parent), world.row_entities[np.flatnonzero(walks)]
    hung = np.flatnonzero(parents.present & ~(models.present | world.table(ModelPart).present))
    while len(pivots := hung[np.isin(parents["entity"][hung], carriers)]):
        carriers, hung = np.append(carriers, world.row_entities[pivots]), np.setdiff1d(hung, pivots)
    carried = np.isin(parents["entity"][rows], carriers)
    for entity in world.row_entities[rows[walks[rows] | carried]].tolist():
        record = world.record(entity)
        if Character in record or _is_body_of_steered(record):
            place_root(record[Model])


@only_with(ModelPart)
def aim_suns(world: World, dt: float) -> None:
    """Keep the suns of models' files shining the way of their objects."""
    parts = (world.try_get(entity, ModelPart) for entity in world.having(DirectionalLight))
    for entity in sorted({part.model for part in parts if part}):
        if model := world.try_get(entity, Model):
            aim_own_suns(model)


def aim_own_suns(model: Model) -> None:
    """A `DirectionalLight` has a direction in world space, but one from a file shines along its object's -Z."""
    record = record_of(model)
    for slot, fixture in model.fixtures:
        part = record.world.find(model.entities[slot]) if record is not None else None
        if isinstance(fixture, DirectionalLight) and part is not None and DirectionalLight in part:
            sun, forward = part[DirectionalLight], part[Transform].forward
            if forward.length and (forward - sun.direction).length > 1e-9:
                sun.direction = forward
