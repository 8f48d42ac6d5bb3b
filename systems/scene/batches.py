"""Sorts a world's meshes into batches that each take one draw call."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tain.assets.geometry import Geometry
from tain.components.lighting import PointLight, SpotLight
from tain.components.material import Material
from tain.components.mesh import Mesh, Skin
from tain.components.reflection import Mirror, Reflective
from tain.core.entity import Entity
from tain.core.maths import Array, to_linear
from tain.core.world import World
from tain.systems.scene.materials import MAPS, MaterialKey, material_key
from tain.systems.spatial.transforms import hierarchy

SOLO = (Reflective, PointLight, SpotLight)  # an entity with one of these, or with apertures, is a batch of its own
STRETCH = slice(0, 3)
_PLAIN = Material()


@dataclass(frozen=True, slots=True, eq=False)
class Batch:
    """Instances `first` to `first + count` of a scene, which look alike."""

    number: int
    geometry: Geometry
    material: MaterialKey
    first: int
    count: int
    flipped: bool  # by a negative scale
    skinned: bool
    entity: Entity | None  # for a batch of its own
    has_apertures: bool  # so that its faces are drawn one by one
    hidden_from: int  # a bit for each camera that does not see it directly


def batch_keys(
    world: World, rows: Array, flipped: Array, solo_kinds: Sequence[type], hides: Sequence[int | None]
) -> Array:
    """For each of these rows, a column of numbers: its shape's `STRETCH`, then those that a batch has in common."""
    materials = world.table(Material)
    solo, skinned, hidden_from = np.zeros((3, world.row_count))
    for kind in solo_kinds:
        for entity in world.having(kind):
            solo[world.record(entity).row] = entity
    skinned[[world.record(entity).row for entity in world.having(Skin)]] = 1
    for bit, body in enumerate(hides):
        if body is not None and world.alive(body):
            marks = np.zeros(world.row_count, bool)
            marks[world.record(body).row] = True
            hidden_from += hierarchy(world).pass_down(marks) << bit
    lines = [solo, skinned, hidden_from, flipped]
    lines += [materials[name] for name in (*MAPS, "shader", "unlit", "double_sided", "casts_shadow", "alpha")]
    lines += [materials["opacity"] < 1, materials["roughness"] < 1, materials["metallic"] > 0]
    lines.append(materials["emissive"].max(0) > 0)
    # Apertures and a user's shader work in the mesh's own space, so those are drawn as they are.
    shapes = _shapes(world, rows, (solo[rows] + materials["shader"][rows]) == 0)
    return np.array([*shapes, *(line[rows] for line in lines)])


def _shapes(world: World, rows: Array, may_stretch: Array) -> Array:
    """For each row, a scale and the handle of the shape that is drawn at it, so that boxes of all sizes batch."""
    meshes = world.table(Mesh)
    handles = meshes["geometry"][rows]
    _, examples, kinds = np.unique(handles, return_index=True, return_inverse=True)
    geometries: list[Geometry] = meshes.objects[0, rows[examples]].tolist()
    stretches = [geometry.stretch_of or (geometry, (1, 1, 1)) for geometry in geometries]
    shapes = np.array([(*scale, shape.handle) for shape, scale in stretches], float).reshape(-1, 4).T[:, kinds]
    shapes[STRETCH, ~may_stretch], shapes[3, ~may_stretch] = 1, handles[~may_stretch]
    return shapes


def sort_into_batches(
    world: World, rows: Array, keys: Array, aperture_kinds: Sequence[type]
) -> tuple[Array, list[Batch]]:
    """The order to draw these rows in, and the batches over it."""
    if not len(rows):
        return rows, []
    ids = world.row_entities[rows]
    common = keys[STRETCH.stop :]
    varied = common[common.min(1) != common.max(1)]
    order = np.lexsort([ids, *varied])
    starts = np.flatnonzero(np.diff(varied[:, order], prepend=np.nan).any(0)) if len(varied) else np.zeros(1, int)
    groups = np.split(order, starts[1:])
    geometries, scales = world.table(Mesh).objects[0], keys[STRETCH].max(0)

    def rank(group: Array) -> tuple[float, int]:
        """Small things first, since they hide large ones. Then by age, as handles differ from run to run."""
        return geometries[rows[group[scales[group].argmax()]]].size, ids[group[0]]

    groups.sort(key=rank)
    batches, first = [], 0
    for number, group in enumerate(groups):
        record = world.record(int(ids[group[0]]))
        handle, solo, skinned, hidden_from, flipped = common[:5, group[0]].tolist()
        geometry = record[Mesh].geometry
        if geometry.handle != handle:
            geometry = geometry.stretch_of[0]
        has_joints = bool(skinned) and geometry.joints is not None and geometry.weights is not None
        batch = Batch(
            number=number,
            geometry=geometry,
            material=material_key(record.get(Material, _PLAIN), alpha_is_gloss=Mirror in record),
            first=first,
            count=len(group),
            flipped=bool(flipped) and not has_joints,
            skinned=has_joints,
            entity=record.entity if solo else None,
            has_apertures=bool(solo) and any(kind in record for kind in aperture_kinds),
            hidden_from=int(hidden_from),
        )
        batches.append(batch)
        first += len(group)
    return np.concatenate(groups), batches


def material_texels(world: World, rows: Array) -> Array:
    """Each instance's material as the vertex shader reads it: four texels of four floats. `Scene` fills the last."""
    table = world.table(Material)
    texels = np.zeros((16, len(rows)), np.float32)
    texels[0:3] = to_linear(table["color"][:, rows])
    texels[8:11] = to_linear(table["emissive"][:, rows]) * table["emissive_strength"][rows]
    numbers = ("opacity", "roughness", "metallic", "normal_strength", "occlusion_strength")
    for line, name in (*enumerate(numbers, 3), (11, "cutoff")):
        texels[line] = table[name][rows]
    return np.ascontiguousarray(texels.T)
