"""What a batch is drawn with: its mesh, its textures and its part of a shader key."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from tain.assets.geometry import Geometry
from tain.assets.texture import WRAPS, Texture
from tain.systems.render.gl.program import Program
from tain.systems.render.gl.textures import Sampler, Texture2D
from tain.systems.render.images import Images
from tain.systems.render.meshes import COPIES, SMALL, MeshBuffers, MeshLayout
from tain.systems.render.shader_keys import MaskKey, ShadeKey, SurfaceKey, VertexKey
from tain.systems.scene.batches import Batch
from tain.systems.scene.materials import MAPS, MaterialKey
from tain.systems.views.quality import Quality

_MAP_USES = ("data", "data", "data", "color", "data", "gloss")  # of the maps after the texture
_UNPLACED = (1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0)


class DrawableKey(NamedTuple):
    """All about a batch that its drawable depends on."""

    geometry: Geometry
    material: MaterialKey
    skinned: bool
    copies: int  # of the mesh in each instance
    by_faces: bool
    gloss_map: Texture | None
    is_screen: bool
    is_cut: bool

    @classmethod
    def of(cls, batch: Batch, gloss_map: Texture | None) -> DrawableKey:
        """The key for one of a scene's batches."""
        many_small = batch.room >= COPIES and len(batch.geometry.triangles) <= SMALL
        copies = COPIES if many_small and batch.material.alpha != "blend" else 1
        return cls(
            batch.geometry,
            batch.material,
            batch.skinned,
            copies,
            batch.has_apertures,
            gloss_map,
            batch.is_screen,
            batch.cut_by is not None,
        )


@dataclass(slots=True)
class Drawable:
    """A batch's GL objects, and the programs that passes have asked for."""

    mesh: MeshBuffers
    vertex: VertexKey
    surface: SurfaceKey
    textures: list[tuple[int, Texture2D, tuple[Sampler, Sampler]]]  # the samplers for coarse and for fine work
    placed_maps: tuple[float, ...]
    uv_sets: tuple[int, ...]  # those of its geometry that it uses
    is_plain: bool  # its program needs nothing bound or set for it
    programs: tuple[dict[ShadeKey | MaskKey, Program], ...] = field(default_factory=lambda: ({}, {}))


def make_drawable(key: DrawableKey, images: Images, quality: Quality) -> Drawable:
    """Upload what a batch needs that is not yet on the device."""
    geometry, material = key.geometry, key.material
    color_map = material.map("texture")
    has_alpha = color_map is not None and color_map.image.value.transparency != "opaque"
    gloss_in_texture = has_alpha and key.gloss_map is color_map
    maps = (*material.maps, None if gloss_in_texture else key.gloss_map)
    reads_alpha = material.alpha != "opaque" and not material.ignores_alpha
    uses = ("transparent" if reads_alpha else "color", *_MAP_USES)
    textures = [
        (unit, *images.bound(texture, uses[unit], geometry, quality)) for unit, texture in enumerate(maps) if texture
    ]
    uv_sets = tuple(sorted({0, *(geometry.uv_set_for(texture.uv_set) for texture in maps if texture)}))
    placed = tuple([number for texture in maps for number in _placement(texture, geometry, uv_sets)])
    if placed == _UNPLACED * len(maps):
        placed = ()
    uvs = bool(textures or material.shader or key.is_screen)
    has_tangents = geometry.tangents is not None and geometry.normals is not None
    tangents = has_tangents and material.map("normal_map") is not None
    blocky_maps = sum(1 << number for number, texture in enumerate(maps) if texture and _has_cells(texture, geometry))
    layout = MeshLayout(uv_sets if uvs else (), tangents, key.copies, key.by_faces, cells=bool(blocky_maps))
    mesh = images.pool.get((geometry, layout), lambda: MeshBuffers(images.device, geometry, layout))

    wrap_u = wrap_v = None
    if material.alpha == "cutout" and has_alpha and reads_alpha:
        _, _, (sampler, _) = textures[0]
        wrap_u, wrap_v = map(WRAPS.index, sampler.wrap)
    vertex = VertexKey(
        key.skinned, material.two_sided, key.copies if key.copies > 1 else None, mesh.record_key, key.is_cut
    )
    surface = SurfaceKey(
        flat=geometry.normals is None,
        uvs=uvs,
        more_uvs=(len(uv_sets) - 1) // 2 or None,
        tangents=tangents,
        colors=geometry.colors is not None,
        user=material.shader is not None,
        cutout=material.alpha == "cutout",
        ignores_alpha=material.ignores_alpha,
        unlit=material.unlit,
        glossy=material.glossy,
        metal=material.metal,
        emissive=material.emissive,
        placed_maps=bool(placed),
        blocky_maps=blocky_maps or None,
        gloss_in_texture=gloss_in_texture,
        wrap_u=wrap_u,
        wrap_v=wrap_v,
        **{name: texture is not None for name, texture in zip((*MAPS, "gloss_map"), maps, strict=True)},
    )
    return Drawable(mesh, vertex, surface, textures, placed, uv_sets, not (textures or material.shader or mesh.records))


def _has_cells(texture: Texture, geometry: Geometry) -> bool:
    """Whether a map has square pixels, and lies on the first coordinates while no morph target moves them."""
    return not texture.smooth and geometry.uv_set_for(texture.uv_set) == 0 and "uvs" not in geometry.morphs


def _placement(texture: Texture | None, geometry: Geometry, uv_sets: tuple[int, ...]) -> tuple[float, ...]:
    if texture is None:
        return _UNPLACED
    matrix = texture.uv_matrix
    return (*matrix[:3], uv_sets.index(geometry.uv_set_for(texture.uv_set)), *matrix[3:], 0.0)
