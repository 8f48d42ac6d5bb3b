"""What meshes must have in common to be drawn in one call."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tain.assets.geometry import Geometry
from tain.components.lighting import PointLight, SpotLight
from tain.components.material import Material
from tain.components.mesh import Mesh, Skin
from tain.components.reflection import Mirror, Reflective
from tain.components.refraction import Glass, Water
from tain.components.screen import Screen
from tain.core.columns import picked
from tain.core.entity import Entity
from tain.core.maths import Array, to_linear
from tain.core.record import Record
from tain.core.schema import schema_of
from tain.core.world import World
from tain.systems.scene.materials import MAPS, MaterialKey, material_key

# An entity with one of these, with apertures or with a cut is a batch of its own.
SOLO = (Reflective, Glass, Water, PointLight, SpotLight, Screen)
_PLAIN = Material()


def _lines(*names: str) -> Array:
    """Where these fields are in the `Material` table."""
    fields = map(schema_of(Material).__getitem__, names)
    return np.array([field.column + part for field in fields for part in range(field.width)])


_SETTINGS = _lines(*MAPS, "shader", "unlit", "double_sided", "casts_shadow", "alpha")
_SHADER, _EMISSIVE, _COLORS = Material.shader.column, _lines("emissive"), _lines("color", "emissive")
_FACTORS = _lines("opacity", "roughness", "metallic", "normal_strength", "occlusion_strength")
_MATTE = np.array([[1], [1], [0]])  # the opacity, roughness and metallic that need no work


@dataclass(slots=True, eq=False)
class Batch:
    """Instances `first` to `first + count` of a scene, which look alike. They come and go while the batch stays."""

    geometry: Geometry
    material: MaterialKey
    flipped: bool  # by a negative scale
    skinned: bool
    entity: Entity | None  # for a batch of its own
    has_apertures: bool  # so that its faces are drawn one by one
    hidden_from: int  # a bit for each camera that does not see it directly
    is_screen: bool = False
    number: int = 0  # its place in the order of drawing
    first: int = 0
    count: int = 0
    room: int = 0  # how many instances it can have without moving
    cut_by: Array | None = None  # a plane behind which it is not drawn; see cuts.py
    carried_by: Array | None = None  # for a twin, the matrix that moves it from its entity's place

    @property
    def deforms(self) -> bool:
        """Whether joints or morph targets shape it."""
        return self.skinned or bool(self.geometry.morphs)


def batch_keys(world: World, rows: Array, numbers: Array, traits: Array) -> tuple[list[bytes], Array]:
    """For each row, a key that a batch has in common; and four lines: the stretch of each one's shape, and its size.

    `numbers` is those rows of the `Material` table. `traits` is any other lines that part batches, and the first of
    those is 0 for all but entities with a batch of their own.
    """
    # Apertures and a user's shader work in the mesh's own space, so those are drawn as they are.
    shapes = _shapes(world, rows, (traits[0] + numbers[_SHADER]) != 0)
    glows = np.logical_or.reduce(numbers.take(_EMISSIVE, 0), keepdims=True)
    keys = np.concatenate([shapes[4:], traits, numbers.take(_SETTINGS, 0), numbers[_FACTORS[:3]] != _MATTE, glows])
    return np.ascontiguousarray(keys.T).view(f"V{keys.itemsize * len(keys)}").ravel().tolist(), shapes[:4]


def _shapes(world: World, rows: Array, as_they_are: Array) -> Array:
    """For each row, a scale, a size, and the handle of the shape that is drawn at it, so that all boxes batch."""
    geometries: list[Geometry] = world.table(Mesh).objects[0].take(rows).tolist()
    places = {geometry: 2 * place for place, geometry in enumerate(dict.fromkeys(geometries))}
    shapes = []
    for geometry in places:
        shape, scale = geometry.stretch_of or (geometry, (1, 1, 1))
        shapes += [(*scale, geometry.size, shape.handle), (1, 1, 1, geometry.size, geometry.handle)]
    chosen = np.fromiter(map(places.get, geometries), int, len(rows)) + as_they_are
    return picked(np.array(shapes, float).T, chosen)


def new_batch(record: Record, aperture_kinds: Sequence[type], solo: bool, flipped: bool, hidden_from: int) -> Batch:
    """An empty batch for an entity and all that have its key."""
    geometry, material = record[Mesh].geometry, record.get(Material, _PLAIN)
    has_apertures = any(kind in record for kind in aperture_kinds)
    if geometry.stretch_of and not (solo or material.shader):
        geometry = geometry.stretch_of[0]
    has_joints = Skin in record and geometry.joints is not None and geometry.weights is not None
    return Batch(
        geometry=geometry,
        material=material_key(material, alpha_is_gloss=Mirror in record),
        flipped=flipped and not has_joints,
        skinned=has_joints,
        entity=record.entity if solo else None,
        has_apertures=has_apertures,
        hidden_from=hidden_from,
        is_screen=Screen in record,
    )


def material_texels(numbers: Array) -> Array:
    """Rows of the `Material` table as the vertex shader reads them: twelve lines, for three texels of four floats."""
    texels, colors = np.empty((12, numbers.shape[1]), np.float32), to_linear(numbers.take(_COLORS, 0))
    texels[0:3], texels[3:8] = colors[:3], numbers.take(_FACTORS, 0)
    texels[8:11], texels[11] = colors[3:] * numbers[Material.emissive_strength.column], numbers[Material.cutoff.column]
    return texels
