"""A world's lights and surroundings as plain numbers."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from tain.assets.cache import Reloads
from tain.assets.texture import Cubemap
from tain.components.lighting import DirectionalLight, Environment, Fog, PointLight, SpotLight
from tain.components.reflection import Mirror
from tain.components.transform import Hidden, Parent
from tain.core import limits
from tain.core.entity import Entity
from tain.core.store import newest
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.scene.apertures import Aperture
from tain.systems.scene.scene import Scene

MOST_THROWN = 16  # patches of sunlight off mirrors; past this the faintest are left out

_DEPENDS_ON = (DirectionalLight, PointLight, SpotLight, Environment, Fog, Mirror, Hidden, Parent)
_DEFAULT_SUN = DirectionalLight(direction=(-0.6, -1, -0.35), intensity=0.85)
_DEFAULT_SKY = Environment(background="#8fb4dc", ambient=0.3)
_NIGHT = Environment()


class Sun(NamedTuple):
    """Parallel light, straight from the sky or by way of `mirror`, which `source` then points away from."""

    toward: Vec3
    color: Vec3
    shadows: bool
    mirror: Aperture | None = None
    source: Vec3 = Vec3()


class Lamp(NamedTuple):
    """A point light, or a spot light if it has an `axis`. Angles are from the axis, in radians."""

    entity: Entity
    position: Vec3
    color: Vec3
    shadows: bool
    axis: Vec3 | None = None
    inner: float = 0.0
    outer: float = 0.0


_DARK_LAMP = Lamp(Entity(0), Vec3(), Vec3(), shadows=False)


class Lighting(NamedTuple):
    """All that lights a frame. Lights with shadows come first, and of those point lights before spots."""

    suns: list[Sun]
    thrown: list[Sun]
    lamps: list[Lamp]
    ambient: float
    background: tuple[float, ...]
    sky: Cubemap | None
    sky_light: float
    show_sky: bool
    fog: tuple[float, ...] | None  # linear colour and density


class Lights:
    """Gathers a world's lighting again only when something that it depends on has changed."""

    def __init__(self) -> None:
        self._state: object = None
        self._reloads = Reloads()

    def update(self, world: World, scene: Scene) -> Lighting:
        """The lighting as of now."""
        rows = [world.record(lamp).row for kind in (PointLight, SpotLight) for lamp in world.having(kind)]
        poses = scene.transforms.matrices.take(rows, 2).tobytes() if rows else b""
        mirrors = scene.apertures(world, Mirror) if Mirror in scene.aperture_kinds else []
        state = (world.stamp(*_DEPENDS_ON), self._reloads.count(), mirrors, poses)
        if state != self._state:
            self._lighting, self._state = _gather(world, scene, mirrors), state
            if sky := self._lighting.sky:
                self._reloads.watch((*sky.images, sky.capture))
        return self._lighting


def _gather(world: World, scene: Scene, mirrors: list[Aperture]) -> Lighting:
    """The lights that are on, or a sun and a plain sky for a level that has nothing of the kind."""
    hidden = scene.hidden
    directional, environment = world.query(DirectionalLight), newest(world, Environment)
    local: list[tuple[Entity, tuple[PointLight | SpotLight]]] = [*world.query(PointLight), *world.query(SpotLight)]
    limits.SUNS.check(len(directional))  # spawning checks too, but a save or a live edit does not spawn
    limits.LAMPS.check(len(local))
    bare = not (directional or local or environment)
    shining = [light for entity, (light,) in directional if light.intensity and not hidden[world.record(entity).row]]
    if bare:
        shining = [_DEFAULT_SUN]
    suns = [Sun(-light.direction.normalized(), _power(light), light.shadows) for light in shining]
    suns.sort(key=lambda sun: not sun.shadows)
    lamps = [
        _lamp(entity, light, scene.transforms.matrices[..., world.record(entity).row].T.tolist())
        for entity, (light,) in local
        if not hidden[world.record(entity).row]
    ]
    lamps.sort(key=lambda lamp: (not lamp.shadows, lamp.axis is not None))
    # Each count has shaders of its own, so lamps that come and go are made up to fours with dark ones.
    if len(lamps) > 2:
        lamps += [_DARK_LAMP] * (-len(lamps) % 4)
    around = environment or (_DEFAULT_SKY if bare else _NIGHT)
    sky, fogs = around.sky, world.query(Fog)
    sky_light = 0.0
    if sky is not None:
        sky_light = float(sky.hdr) if around.sky_light is None else around.sky_light
    fog = next(((*fog.color.linear, fog.density) for _, (fog,) in reversed(fogs) if fog.density), None)
    shown = sky is not None and around.show_sky
    thrown = _thrown(world, mirrors, suns)
    return Lighting(suns, thrown, lamps, around.ambient, around.background.linear, sky, sky_light, shown, fog)


def _power(light: DirectionalLight | PointLight | SpotLight) -> Vec3:
    return Vec3(*light.color.linear) * light.intensity


def _lamp(entity: Entity, light: PointLight | SpotLight, columns: list[list[float]]) -> Lamp:
    lamp = Lamp(entity, Vec3(*columns[3]), _power(light), light.shadows)
    if isinstance(light, PointLight):
        return lamp
    outer = math.radians(light.angle / 2)
    axis = -Vec3(*columns[2]).normalized() if any(columns[2]) else Vec3(0, 0, -1)
    return lamp._replace(axis=axis, inner=outer * (1 - light.softness), outer=outer)


def _thrown(world: World, mirrors: list[Aperture], suns: list[Sun]) -> list[Sun]:
    """The suns as they leave the mirrors that throw light, brightest first."""
    throwing = {entity: mirror for entity, (mirror,) in world.query(Mirror) if mirror.throws_light}
    found = []
    for face in mirrors if throwing else ():
        mirror = throwing.get(face.entity)
        if mirror is None or not mirror.reflectivity:
            continue
        normal = Vec3(*face.plane[:3].tolist())
        for sun in suns:
            cosine = normal.dot(sun.toward)
            if cosine > 1e-3:
                color = sun.color * mirror.tint.linear * mirror.reflectivity
                flux = cosine * max(color) * float(np.ptp(face.outline, axis=0).sum()) ** 2
                found.append((flux, Sun(sun.toward - normal * (2 * cosine), color, True, face, sun.toward)))
    return [sun for _, sun in sorted(found, key=lambda pair: -pair[0])[:MOST_THROWN]]
