"""How each flat mirror blends its reflection in, with the lesson's switches applied."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from tain.assets.cache import Asset
from tain.assets.texture import Texture
from tain.components.material import Material
from tain.components.reflection import Attenuated, Lesson, Mirror, Reflective
from tain.core.entity import Entity
from tain.core.store import newest
from tain.core.world import World
from tain.systems.views.looks import assets_of, mentions, surface_alpha

_PLAIN = Material()
_EVERYTHING_ON = Lesson()


class Finish(NamedTuple):
    """What a mirror does to its reflection. `tint` is linear, and a `fade_distance` of 0 means no fade."""

    reflectivity: float
    tint: tuple[float, ...]
    gloss: Texture | None
    fade_distance: float
    roughness: float
    fresnel: bool
    alpha: str  # "opaque", "cutout" or "blend"
    bends: bool  # whether a shader or a normal map tilts its normal

    @property
    def most_share(self) -> float:
        """The most of any pixel that is reflection."""
        return 1.0 if self.fresnel else self.reflectivity

    @property
    def needs_layer(self) -> bool:
        """Whether its view is drawn aside and read back, as a shader cannot read the target that it draws to."""
        return bool(self.fade_distance or self.roughness or self.bends or self.alpha == "blend")


def switches(world: World) -> Lesson:
    """The world's `Lesson`, or one with everything on."""
    return newest(world, Lesson) or _EVERYTHING_ON


def finishes(world: World) -> dict[Entity, Finish]:
    """The finish of every mirror."""
    lesson, found = switches(world), {}
    for entity, (mirror,) in world.query(Mirror):
        material, fade = world.try_get(entity, Material) or _PLAIN, world.try_get(entity, Attenuated)
        gloss, texture = mirror.gloss_map, material.texture
        if gloss is None and texture and material.alpha == "auto" and texture.image.value.transparency != "opaque":
            gloss = texture
        found[entity] = Finish(
            mirror.reflectivity,
            mirror.tint.linear,
            gloss if lesson.gloss else None,
            fade.distance if fade and lesson.attenuation else 0.0,
            mirror.roughness,
            mirror.fresnel,
            surface_alpha(material, on_mirror=True),
            material.normal_map is not None or mentions(material.shader, "normal"),
        )
    return found


def reflection_assets(world: World) -> Iterator[Asset[Any] | None]:
    """The files that decide how mirrors and chrome reflect."""
    for entity, (mirror,) in world.query(Mirror):
        material = world.try_get(entity, Material) or _PLAIN
        yield from assets_of((mirror.gloss_map, material.texture), material.shader)
    for _, (chrome,) in world.query(Reflective):
        if chrome.cubemap:
            yield from (*chrome.cubemap.images, chrome.cubemap.capture)
