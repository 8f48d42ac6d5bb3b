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
from tain.core.lookup import newest
from tain.core.maths import unit
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.scene.apertures import Aperture
from tain.systems.scene.scene import Scene

MOST_THROWN = 16  # patches of sunlight off mirrors, and as many of lamplight; past this the faintest are left out
_LOWEST_LAMP = 0.012  # metres above a mirror, under which a lamp is part of it and is not thrown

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


class ThrownLamp(NamedTuple):
    """A lamp's light by way of a mirror. From its `image`, the mirror lies within `angle` radians of `axis`."""

    image: Lamp
    mirror: Aperture
    axis: Vec3
    angle: float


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
    thrown_lamps: list[ThrownLamp]
    thrown_lamp_slots: int  # that shaders have room for, so that they stay the same as a beam sweeps over mirrors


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
    throwers = _throwers(world, mirrors)
    thrown_lamps = _thrown_lamps(throwers, lamps)
    slots = min(len(throwers) * len(lamps), 4 * max(math.ceil(len(thrown_lamps) / 4), 1))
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
    thrown, background = _thrown_suns(throwers, suns), around.background.linear
    return Lighting(suns, thrown, lamps, around.ambient, background, sky, sky_light, shown, fog, thrown_lamps, slots)


def _power(light: DirectionalLight | PointLight | SpotLight) -> Vec3:
    return Vec3(*light.color.linear) * light.intensity


def _lamp(entity: Entity, light: PointLight | SpotLight, columns: list[list[float]]) -> Lamp:
    lamp = Lamp(entity, Vec3(*columns[3]), _power(light), light.shadows)
    if isinstance(light, PointLight):
        return lamp
    outer = math.radians(light.angle / 2)
    axis = -Vec3(*columns[2]).normalized() if any(columns[2]) else Vec3(0, 0, -1)
    return lamp._replace(axis=axis, inner=outer * (1 - light.softness), outer=outer)


def _throwers(world: World, mirrors: list[Aperture]) -> dict[Aperture, Vec3]:
    """The faces that throw light, and the share of each colour that they throw."""
    shares = {
        entity: Vec3(*mirror.tint.linear) * mirror.reflectivity
        for entity, (mirror,) in world.query(Mirror)
        if mirror.throws_light and mirror.reflectivity
    }
    return {face: shares[face.entity] for face in mirrors if face.entity in shares} if shares else {}


def _thrown_suns(throwers: dict[Aperture, Vec3], suns: list[Sun]) -> list[Sun]:
    """The suns as they leave those faces, brightest first."""
    found = []
    for face, share in throwers.items():
        normal = Vec3(*face.plane[:3].tolist())
        for sun in suns:
            cosine = normal.dot(sun.toward)
            if cosine > 1e-3:
                color = sun.color * share
                flux = cosine * max(color) * float(np.ptp(face.outline, axis=0).sum()) ** 2
                found.append((flux, Sun(sun.toward - normal * (2 * cosine), color, True, face, sun.toward)))
    return [sun for _, sun in sorted(found, key=lambda pair: -pair[0])[:MOST_THROWN]]


def _thrown_lamps(throwers: dict[Aperture, Vec3], lamps: list[Lamp]) -> list[ThrownLamp]:
    """The lamps as they leave those faces: those that throw the most light, in the order of faces and lamps."""
    found = [each for face, share in throwers.items() for lamp in lamps if (each := _thrown_lamp(lamp, face, share))]
    if len(found) <= MOST_THROWN:
        return found
    brightest = set(sorted(found, key=_flux)[-MOST_THROWN:])
    return [each for each in found if each in brightest]


def _thrown_lamp(lamp: Lamp, face: Aperture, share: Vec3) -> ThrownLamp | None:
    """None if none of the lamp's light falls on the face."""
    *parts, offset = face.plane.tolist()
    normal, color = Vec3(*parts), lamp.color * share
    height = normal.dot(lamp.position) + offset
    if height < _LOWEST_LAMP or not any(color):
        return None
    position = lamp.position - normal * (2 * height)
    to_corners = unit(face.outline[:, :3] - position)
    axis = unit(to_corners.sum(0))
    angle = max(math.acos(min(float((to_corners @ axis).min()), 1.0)), 1e-4)
    if angle >= math.pi / 2:  # such a cone would not hold what lies between the corners
        axis, angle = face.plane[:3], math.pi / 2
    image = lamp._replace(position=position, color=color, shadows=True)
    if lamp.axis:
        beam = lamp.axis - normal * (2 * normal.dot(lamp.axis))
        if float(axis @ beam) < math.cos(min(angle + lamp.outer, math.pi)):
            return None
        image = image._replace(axis=beam)
    return ThrownLamp(image, face, Vec3(*axis.tolist()), angle)


def _flux(thrown: ThrownLamp) -> float:
    """About how much light is thrown."""
    image = thrown.image
    return max(image.color) * (1 - math.cos(min(thrown.angle, image.outer) if image.axis else thrown.angle))
