"""Sorts a world's meshes into batches that each take one draw call."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tain.components.lighting import PointLight, SpotLight
from tain.components.material import Material
from tain.components.mesh import Mesh, Skin
from tain.components.reflection import Mirror, Reflective
from tain.core.entity import Entity
from tain.core.maths import Array, to_linear
from tain.core.world import World
from tain.systems.transforms import hierarchy
from tain.systems.views.looks import MAPS, Look, look_of

SOLO = (Mirror, Reflective, PointLight, SpotLight)  # an entity with one of these is a batch of its own
_PLAIN = Material()


@dataclass(frozen=True, slots=True, eq=False)
class Batch:
    """Instances `first` to `first + count` of a scene, which look alike."""

    number: int
    look: Look
    first: int
    count: int
    flipped: bool  # by a negative scale
    skinned: bool
    entity: Entity | None  # for a batch of one of the SOLO kinds
    hidden_from: int  # a bit for each camera that does not see it directly


def batch_keys(world: World, rows: Array, flipped: Array, hides: Sequence[int | None]) -> Array:
    """For each of these rows, a column of numbers that is equal where two can share a batch."""
    registry = world.registry
    materials = registry.table(Material)
    solo, skinned, hidden_from = np.zeros((3, registry.row_count))
    for kind in SOLO:
        for entity in registry.members.get(kind, ()):
            solo[registry.records[entity].row] = entity
    skinned[[registry.records[entity].row for entity in registry.members.get(Skin, ())]] = 1
    for bit, body in enumerate(hides):
        if body is not None and world.alive(body):
            marks = np.zeros(registry.row_count, bool)
            marks[world.record(body).row] = True
            hidden_from += hierarchy(world).pass_down(marks) << bit
    lines = [solo, skinned, hidden_from, flipped, registry.table(Mesh)["geometry"]]
    lines += [materials[name] for name in (*MAPS, "shader", "unlit", "double_sided", "casts_shadow", "alpha")]
    lines += [materials["opacity"] < 1, materials["roughness"] < 1, materials["metallic"] > 0]
    lines.append(materials["emissive"].max(0) > 0)
    return np.array([line[rows] for line in lines])


def sort_into_batches(world: World, rows: Array, keys: Array) -> tuple[Array, list[Batch]]:
    """The rows in the order of their instances, and the batches over them."""
    if not len(rows):
        return rows, []
    ids = world.registry.row_ids[rows]
    varied = keys[keys.min(1) != keys.max(1)]
    order = np.lexsort([ids, *varied])
    starts = np.flatnonzero(np.diff(varied[:, order], prepend=np.nan).any(0)) if len(varied) else np.zeros(1, int)
    groups = np.split(order, starts[1:])
    # Small things first, since they hide large ones. Then by age, as handles differ from run to run.
    meshes = world.registry.table(Mesh)
    groups.sort(key=lambda group: (meshes.value("geometry", rows[group[0]]).size, ids[group[0]]))
    batches, first = [], 0
    for number, group in enumerate(groups):
        record = world.record(int(ids[group[0]]))
        solo, skinned, hidden_from, flipped = keys[:4, group[0]].tolist()
        look = look_of(record[Mesh].geometry, record.get(Material, _PLAIN), Mirror in record)
        bends = bool(skinned) and look.geometry.joints is not None and look.geometry.weights is not None
        entity = record.entity if solo else None
        batches.append(
            Batch(number, look, first, len(group), bool(flipped) and not bends, bends, entity, int(hidden_from))
        )
        first += len(group)
    return rows[np.concatenate(groups)], batches


def paints(world: World, rows: Array) -> Array:
    """Each instance's material as the vertex shader reads it: four texels of four floats. The last float is free."""
    table = world.registry.table(Material)
    paint = np.zeros((16, len(rows)), np.float32)
    paint[0:3] = to_linear(table["color"][:, rows])
    paint[8:11] = to_linear(table["emissive"][:, rows]) * table["emissive_strength"][rows]
    numbers = ("opacity", "roughness", "metallic", "normal_strength", "occlusion_strength")
    for line, name in (*enumerate(numbers, 3), (11, "cutoff")):
        paint[line] = table[name][rows]
    return np.ascontiguousarray(paint.T)
