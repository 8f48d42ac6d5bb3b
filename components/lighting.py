"""Lights, and the space around the scene."""

from __future__ import annotations

from tain.assets.texture import Cubemap, CubemapLike
from tain.components.transform import Transform
from tain.core import limits
from tain.core.fields import Direction, Field, Flag, Number, Paint
from tain.core.schema import Component


class DirectionalLight(Component):
    """Light from far away, such as the sun's. `direction` is the way it travels, in world space."""

    _limit = limits.SUNS
    direction: Direction = Direction((0, -1, 0))
    color: Paint = Paint((1, 1, 1))
    intensity: Number = Number(1, low=0)
    shadows: Flag = Flag(True)


class PointLight(Component):
    """Light from the entity's position, falling off as 1/d². A mesh on the same entity never shadows it."""

    _needs = (Transform,)
    _limit = limits.LAMPS
    color: Paint = Paint((1, 1, 1))
    intensity: Number = Number(1, low=0)
    shadows: Flag = Flag(True)


class SpotLight(Component):
    """A `PointLight` that shines along the entity's -Z, in a cone `angle` degrees across.

    `softness` is the share of the way from the cone's edge to its axis over which the light comes up.
    """

    _needs = (Transform,)
    _limit = limits.LAMPS
    color: Paint = Paint((1, 1, 1))
    intensity: Number = Number(1, low=0)
    angle: Number = Number(45, above=0, high=160)
    softness: Number = Number(0.2, low=0, high=1)
    shadows: Flag = Flag(True)


class Environment(Component):
    """What surrounds the scene.

    Attributes:
        background: The colour where nothing is drawn and no sky is shown.
        ambient: Linear light that reaches every surface.
        sky: One panorama or six images; see `Cubemap`.
        sky_light: How strongly the sky lights the scene. By default 1 for an HDR sky and 0 for others.
        show_sky: False shows `background`, in mirrors too, while the sky still lights the scene.
    """

    background: Paint = Paint((0, 0, 0))
    ambient: Number = Number(0.2, low=0)
    sky: Field[Cubemap | None, CubemapLike | None] = Field(None, Cubemap)
    sky_light: Field[float | None, float | None] = Field(None, Number(0, low=0).convert)
    show_sky: Flag = Flag(True)


class Fog(Component):
    """Haze that leaves exp(-density · d) of what lies d metres away, along the whole path of a reflection.

    It does not cover the sky, so it looks best in the colour of the background.
    """

    color: Paint = Paint((0.7, 0.75, 0.8))
    density: Number = Number(0.05, low=0)
