"""What chrome, glass, water and subviews do to a ray, as `optics.glsl` reads it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from tain.components.reflection import Reflective
from tain.components.refraction import Glass, Water
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.scene.cuts import twin_name
from tain.systems.scene.refractors import refractor_of
from tain.systems.scene.scene import Origin, Scene
from tain.systems.tracing.errors import UntraceableError
from tain.systems.views.subview import Subview

TRACED = (Reflective, Glass, Water)
_MOST_TEXELS = 1 << 18  # a ray has no more bits to say what it travels in
_CLEAR = (0.0, 0.0, 0.0, 0.0)


class Role(NamedTuple):
    """The part of a surface's optics that chooses its shader."""

    kind: Literal["chrome", "glass", "subview"]
    waves: bool = False
    fresnel: bool = False
    distorts: bool = False


class Entry(NamedTuple):
    """An entity's role, where its numbers start, and how many subviews it has."""

    role: Role
    start: int
    subviews: int = 0


def traced_entities(world: World, scene: Scene) -> list[Entity]:
    """What rays draw in place of the rasteriser, by its key in `Scene.solos`."""
    chrome = [entity for entity, (each,) in world.query(Reflective) if each.reflectivity and not each.cubemap]
    clear = [entity for kind in (Glass, Water) for entity, _ in world.query(kind)]
    return [name for entity in chrome + clear for name in scene.solos_of(entity)]


class Optics:
    """The numbers of every surface that sends rays on, with places measured from an origin.

    Attributes:
        fades, absorbs, blurs, waves: Whether any of them does so, or has any.
    """

    def __init__(self, world: World, traced: Sequence[Entity], subviews: Sequence[Subview], origin: Origin) -> None:
        self.entries: dict[Entity, Entry] = {}
        self.fades = self.absorbs = self.blurs = self.waves = False
        self._texels: list[Sequence[float]] = [_CLEAR]
        faces: dict[Entity, list[Subview]] = {}
        for subview in subviews:
            faces.setdefault(subview.aperture.entity, []).append(subview)
        for entity in traced:
            self._add_traced(world, entity)
        if len(self._texels) > _MOST_TEXELS:
            raise UntraceableError(f"it has more than {_MOST_TEXELS // 2:,} pieces of chrome, glass and water")
        for entity, its in faces.items():
            if entity not in self.entries:
                self._add_subviews(entity, its, np.array(origin))
        self.texels: Array = np.array(self._texels, np.float32).view(np.int32)

    def _add_traced(self, world: World, entity: Entity) -> None:
        record, start = world.record(max(entity, twin_name(entity))), len(self._texels)
        if Reflective in record:
            chrome = record[Reflective]
            self._texels += [(*chrome.tint.linear, chrome.reflectivity), (chrome.roughness, 0, 0, 0)]
            self.blurs |= chrome.roughness > 0
            self.entries[entity] = Entry(Role("chrome"), start)
            return
        ior, absorption, _, waves = refractor_of(record[Glass] if Glass in record else record[Water])
        self._texels += [(*absorption, 0), (ior, waves, 0, 0)]
        self.absorbs |= any(absorption)
        self.waves |= waves > 0
        self.entries[entity] = Entry(Role("glass", waves=waves > 0), start)

    def _add_subviews(self, entity: Entity, subviews: list[Subview], origin: Array) -> None:
        roles = {Role("subview", False, each.composite.fresnel, each.composite.distorts) for each in subviews}
        if len({(each.aperture.face, each.aperture.back) for each in subviews}) < len(subviews) or len(roles) > 1:
            raise UntraceableError(f"entity {entity} has several subviews in one face, or faces of unlike kinds")
        self.entries[entity] = Entry(roles.pop(), len(self._texels), len(subviews))
        for subview in subviews:
            composite, plane, transform = subview.composite, subview.aperture.plane, subview.transform[:3].copy()
            transform[:, 3] += transform[:, :3] @ origin - origin
            self._texels += [
                (*plane[:3], plane[3] + plane[:3] @ origin),
                *transform.tolist(),
                (*composite.tint, composite.share),
                (1 / (composite.fade_distance or math.inf), composite.roughness, subview.passable, 0),
                (*subview.clip_plane[:3], 0),
            ]
            self.fades |= composite.fade_distance > 0
            self.blurs |= composite.roughness > 0
