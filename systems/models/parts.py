"""Spawns the entities that a model is made of, and gives them the components that a level asks for."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np

from tain.assets.models.data import distinct
from tain.components.material import Material
from tain.components.mesh import Mesh, Morph, Skin
from tain.components.model import Model
from tain.components.model_parts import (
    Blueprint,
    ModelPart,
    Overrides,
    Parts,
    blueprint_of,
    copy_of,
    finishes_in,
    fixtures_of,
)
from tain.components.reflection import Attenuated, Mirror, Reflective
from tain.components.transform import Parent
from tain.core.entity import Entity
from tain.core.record import Host
from tain.core.schedule import only_with
from tain.core.schema import record_of
from tain.core.world import World
from tain.systems.models.files import ModelFiles
from tain.systems.models.placing import place_root


class _Seen:
    """The files and finishes as they were when the models were last gone through."""

    def __init__(self, world: World) -> None:
        self.state: object = None


@only_with(Model)
def update_models(world: World, dt: float) -> None:
    """Rebuild the models whose files have changed, and pass changed finishes on to their surfaces."""
    materials, rows = world.table(Material), np.flatnonzero(world.table(Model).present)
    rows = rows[materials.present[rows]]
    finishes = world.stamp(Mirror, Attenuated, Reflective), rows.tobytes(), materials.numbers.take(rows, 1).tobytes()
    seen, state = world.derived(_Seen), (world.derived(ModelFiles).revisions(world), finishes)
    if state != seen.state:
        for _, (model,) in world.query(Model):
            update_parts(model, model.parts)
            if model.steered:  # a live edit may have placed it as if it were not
                place_root(model)
        seen.state = state


def update_parts(model: Model, old_parts: Parts) -> None:
    """Bring a model's entities up to date with its file, its fields and the finishes beside it."""
    record, data = record_of(model), model.data
    if record is None:  # rebuilding one model may have despawned another that hung from it
        return
    finishes, rebuilt = finishes_in(record), model.digest != data.source.digest
    fixtures = fixtures_of(data, model.lights, model.camera, model.fit_scale) if model.lights or model.camera else ()
    fixtures = model.fixtures if fixtures == model.fixtures else fixtures
    if (finishes, fixtures) == (model.finishes, model.fixtures) and old_parts is model.parts and not rebuilt:
        return
    blueprint, finishes = blueprint_of(data), tuple(map(copy.copy, finishes))
    if rebuilt:
        for slot, fixture in model.fixtures:  # the slots may be others now
            if record.world.alive(model.entities[slot]):
                record.world.remove(model.entities[slot], type(fixture))
        model.fixtures = ()
        model.entities = _build(record.world, blueprint, record.entity, model.entities)
        model.digest = data.source.digest
        place_root(model)
    old = blueprint.overrides(model.finishes, old_parts, model.fixtures)
    new = blueprint.overrides(finishes, model.parts, fixtures)
    _override(record.world, blueprint, model.entities, old, new, rebuilt)
    model.finishes, model.fixtures = finishes, fixtures


def _build(world: Host, blueprint: Blueprint, model: Entity, old: Sequence[Entity]) -> tuple[Entity, ...]:
    """Make an entity for each slot. Old ones of the same names are used again, with what play gave them."""
    old = [entity for entity in old if world.has(entity, ModelPart)]
    spare = dict(zip(distinct([world.get(entity, ModelPart).name for entity in old]), old, strict=True))
    entities: list[Entity] = []
    for slot, key in zip(blueprint.slots, distinct([slot.name for slot in blueprint.slots]), strict=True):
        components: dict[type, Any] = slot.copies()
        components[Parent] = Parent(model if slot.parent is None else entities[slot.parent])
        components[ModelPart] = ModelPart(model, slot.name)
        if slot.joints:
            components[Skin].joints = [entities[node + 1] for node in slot.joints]
        if key in spare:
            entities.append(spare.pop(key))
            for kind in (Skin, Morph, Mesh, Material):
                world.remove(entities[-1], kind)
            for component in components.values():
                world.add(entities[-1], component)
        else:
            entities.append(world.spawn(*components.values()))
    for entity in spare.values():
        world.despawn(entity)
    return tuple(entities)


def _override(
    world: Host, blueprint: Blueprint, entities: Sequence[Entity], old: Overrides, new: Overrides, rebuilt: bool
) -> None:
    """Change one set of overrides for another. What is the same in both keeps its state."""
    for number in sorted(old.keys() | new.keys()):
        entity, own = entities[number], blueprint.slots[number].components
        before, after = old.get(number, {}), new.get(number, {})
        if not world.alive(entity):
            continue
        for kind in [kind for kind in reversed(before) if kind not in after]:
            if kind in own:
                world.add(entity, copy.copy(own[kind]))
            else:
                world.remove(entity, kind)
        for kind, component in after.items():
            lost = rebuilt and (kind in own or not world.has(entity, kind))
            if lost or before.get(kind) is not component:
                world.add(entity, copy_of(component))
