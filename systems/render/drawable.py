"""What a batch is drawn with: its mesh, its textures and the defines of its shaders."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tain.assets.geometry import Geometry
from tain.assets.texture import WRAPS, Texture
from tain.systems.render.gl.program import Program
from tain.systems.render.gl.textures import Sampler, Texture2D
from tain.systems.render.images import Images
from tain.systems.render.meshes import COPIES, SMALL, Layout, MeshBuffers
from tain.systems.views.batches import Batch
from tain.systems.views.looks import MAPS, Look
from tain.systems.views.quality import Quality
from tain.systems.views.scene import Scene

_MAP_USES = ("data", "data", "data", "color", "data", "gloss")  # of the maps after the texture
_UNPLACED = (1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0)


class Recipe(NamedTuple):
    """All about a batch that its drawable depends on."""

    look: Look
    skinned: bool
    many: bool
    is_mirror: bool
    gloss: Texture | None

    @classmethod
    def of(cls, batch: Batch, scene: Scene) -> Recipe:
        """The recipe for one of a scene's batches."""
        look, finish = batch.look, scene.finishes.get(batch.entity) if batch.entity else None
        many = batch.count >= COPIES and len(look.geometry.triangles) <= SMALL and look.alpha != "blend"
        return cls(look, batch.skinned, many, finish is not None, finish.gloss if finish else None)


@dataclass(slots=True)
class Drawable:
    """A batch's GL objects, and its programs by role."""

    mesh: MeshBuffers
    shape: str  # the defines that every role needs
    surface: str  # and those for its material
    cuts_out: bool
    textures: list[tuple[int, Texture2D, tuple[Sampler, Sampler]]]  # the samplers for coarse and for fine work
    placed_maps: tuple[float, ...]
    programs: tuple[dict[str, Program], ...] = field(default_factory=lambda: ({}, {}))


def make_drawable(recipe: Recipe, images: Images, quality: Quality) -> Drawable:
    """Upload what a recipe needs that is not yet on the device."""
    look, skinned, many, is_mirror, gloss = recipe
    geometry = look.geometry
    gloss_in_texture = gloss is not None and gloss is look.maps[0] and gloss.image.value.transparency != "opaque"
    maps = (*look.maps, None if gloss_in_texture else gloss)
    uses = ("color" if look.ignores_alpha or look.alpha == "opaque" else "transparent", *_MAP_USES)
    textures = [
        (unit, *images.bound(texture, uses[unit], geometry, quality)) for unit, texture in enumerate(maps) if texture
    ]
    uv_sets = tuple(sorted({0, *(geometry.uv_set_for(texture.uv_set) for texture in maps if texture)}))
    placed = tuple([number for texture in maps for number in _placement(texture, geometry, uv_sets)])
    placed = () if placed == _UNPLACED * len(maps) else placed
    uvs = bool(textures or look.shader)
    tangents = bool(look.maps[MAPS.index("normal_map")]) and not (geometry.tangents is None or geometry.normals is None)
    layout = Layout(uv_sets if uvs else (), tangents, COPIES if many else 1, is_mirror)
    mesh = images.pool.get((geometry, layout), lambda: MeshBuffers(images.device, geometry, layout))
    shape = {"SKINNED": skinned, "TWO_SIDED": look.two_sided, f"COPIES={COPIES}": many, mesh.defines: mesh.defines}
    surface = {
        "SURFACE": True,
        "FLAT": geometry.normals is None,
        "UVS": uvs,
        f"MORE_UVS={(len(uv_sets) - 1) // 2}": len(uv_sets) > 2,
        "TANGENTS": tangents,
        "COLORS": geometry.colors is not None,
        "PLACED_MAPS": placed,
        "GLOSS_IN_TEXTURE": gloss_in_texture,
        "USER": look.shader,
        "CUTOUT": look.alpha == "cutout",
        "IGNORES_ALPHA": look.ignores_alpha,
        "UNLIT": look.unlit,
        "GLOSSY": look.glossy,
        "METAL": look.metal,
        "EMISSIVE": look.emissive,
    } | {name.upper(): texture for name, texture in zip((*MAPS, "gloss_map"), maps, strict=True)}
    if look.alpha == "cutout" and maps[0] and uses[0] == "transparent" and maps[0].image.value.transparency != "opaque":
        across, down = map(WRAPS.index, textures[0][2][0].wrap)
        surface[f"WRAP_U={across} WRAP_V={down}"] = True
    return Drawable(mesh, defines_of(shape), defines_of(surface), look.alpha == "cutout", textures, placed)


def defines_of(features: Mapping[str, object]) -> str:
    """The names of the features that are on."""
    return " ".join([name for name, on in features.items() if on])


def _placement(texture: Texture | None, geometry: Geometry, uv_sets: tuple[int, ...]) -> tuple[float, ...]:
    if texture is None:
        return _UNPLACED
    matrix = texture.uv_matrix
    return (*matrix[:3], uv_sets.index(geometry.uv_set_for(texture.uv_set)), *matrix[3:], 0.0)
