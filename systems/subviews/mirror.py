"""`Mirror`: each flat face shows the world reflected in its plane."""

from __future__ import annotations

from tain.assets.cache import Reloads
from tain.assets.texture import Texture
from tain.components.material import Material
from tain.components.reflection import Attenuated, Mirror
from tain.core.entity import Entity
from tain.core.table import Writes
from tain.core.world import World
from tain.systems.scene.apertures import Aperture, Apertures
from tain.systems.scene.materials import assets_of, mentions
from tain.systems.scene.scene import Scene
from tain.systems.spatial.transforms import hidden_rows, world_matrices
from tain.systems.views.sources import add_subview_source
from tain.systems.views.subview import Composite, Subview

_PLAIN = Material()


def plugin(world: World) -> None:
    """Make mirrors reflect."""
    add_subview_source(world, Mirror, _mirror_subviews)


def mirror_planes(world: World) -> list[Aperture]:
    """The `plane` and `reflection` matrix of every face of every visible `Mirror`, as of now."""
    return world.derived(_mirror_apertures).update(world, world_matrices(world), hidden_rows(world))


def _mirror_apertures(world: World) -> Apertures:
    return Apertures(Mirror)


def _mirror_subviews(world: World, scene: Scene) -> list[Subview]:
    return world.derived(_Reflections).update(world, scene.apertures(world, Mirror))


class _Reflections:
    """The subviews of a world's mirrors. Only those that have changed are made again."""

    def __init__(self, world: World) -> None:
        self._reloads = Reloads()
        self._stamp: object = None
        self._composites: dict[Entity, Composite] = {}
        self._rows: list[int] = []
        self._materials: object = None
        self._material_writes = Writes()
        self._made_from: object = None
        self._subviews: list[Subview] = []

    def update(self, world: World, apertures: list[Aperture]) -> list[Subview]:
        stamp = (world.stamp(Mirror, Attenuated), self._reloads.count())
        if self._restyled(world) or stamp != self._stamp:
            self._stamp = None  # so that an error here is met again
            self._composites = {entity: self._composite(world, entity) for entity, _ in world.query(Mirror)}
            self._rows, self._stamp = [world.record(entity).row for entity in self._composites], stamp
        if (apertures, self._composites) != self._made_from:
            known = {(subview.aperture, subview.composite): subview for subview in self._subviews}
            wanted = [(aperture, self._composites[aperture.entity]) for aperture in apertures]
            self._subviews = [known.get(pair) or _reflection(*pair) for pair in wanted]
            self._made_from = (apertures, self._composites)
        return self._subviews

    def _restyled(self, world: World) -> bool:
        """Whether any mirror's material has been written to, as other things' are at every spawn."""
        before, self._materials = self._materials, world.stamp(Material)
        if before == self._materials:
            return False
        return bool(self._material_writes.take_mask(world.table(Material))[self._rows].any())

    def _composite(self, world: World, entity: Entity) -> Composite:
        mirror, fade = world.get(entity, Mirror), world.try_get(entity, Attenuated)
        material = world.try_get(entity, Material) or _PLAIN
        self._reloads.watch(assets_of((mirror.gloss_map, material.texture), material.shader))
        return Composite(
            share=mirror.reflectivity,
            tint=mirror.tint.linear,
            gloss_map=mirror.gloss_map or _gloss_in_alpha(material),
            fade_distance=fade.distance if fade else 0.0,
            roughness=mirror.roughness,
            fresnel=mirror.fresnel,
            distorts=material.normal_map is not None or mentions(material.shader, "normal"),
        )


def _reflection(aperture: Aperture, composite: Composite) -> Subview:
    return Subview(aperture, aperture.reflection, aperture.plane, composite)


def _gloss_in_alpha(material: Material) -> Texture | None:
    """The material's texture, if it has an alpha that is put to no other use."""
    texture = material.texture
    if texture is None or material.alpha != "auto":
        return None
    return None if texture.image.value.transparency == "opaque" else texture
