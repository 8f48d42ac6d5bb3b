"""Flat and curved mirrors."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tain.assets.texture import Cubemap, CubemapLike
from tain.components.material import Map
from tain.components.mesh import Mesh
from tain.components.transform import Transform
from tain.core import limits
from tain.core.errors import LimitError
from tain.core.fields import Choice, Field, Flag, Integer, Number, Paint
from tain.core.schema import Component


class Mirror(Component):
    """Makes every flat face of the entity's mesh an exact mirror. Its back reflects if the material is double-sided.

    A pixel is mix(own material, tint x what the reflected ray sees, reflectivity x gloss x fade).

    Attributes:
        reflectivity: The reflection's share, from 0 to 1.
        tint: Multiplies the reflection.
        gloss_map: Scales the share by its alpha, or its grey if it has none. By default, the material texture's alpha.
        throws_light: Bounces the light of suns, point lights and spot lights onto the scene, once.
        roughness: Blurs the reflection, the more the further a thing is from the mirror.
        fresnel: Raises the share toward 1 at grazing angles, as on water and glass.
    """

    _needs = (Transform,)
    reflectivity: Number = Number(1, low=0, high=1)
    tint: Paint = Paint((1, 1, 1))
    gloss_map: Map = Map()
    throws_light: Flag = Flag(False)
    roughness: Number = Number(0, low=0, high=1)
    fresnel: Flag = Flag(False)

    def _check(self, siblings: Mapping[type, Any], record: Any) -> None:
        if Reflective in siblings:
            raise ValueError("an entity has a Mirror (for flat faces) or is Reflective (any shape), but not both")
        if Mesh in siblings and siblings[Mesh].geometry.faces is None:
            raise LimitError(
                f"a Mirror needs a mesh of flat faces, and this one has more than the limit of "
                f"{limits.MIRROR_PLANES.most} planes; use Reflective for a curved surface"
            )


class Attenuated(Component):
    """On a `Mirror`: reflections fade by sin(view angle) x min(height above the mirror / distance, 1)."""

    distance: Number = Number(4, above=0)


class Reflective(Component):
    """Makes any shape reflect, through a cubemap captured from its centre.

    Attributes:
        reflectivity: The reflection's share; the rest is the lit material.
        tint: Multiplies the reflection.
        resolution: The most pixels along a side of the cubemap. Fewer are used while the object is small on screen.
        roughness: Blurs the reflection.
        parallax: Follows each reflected ray to where it really lands, so that near things appear in their places.
        sees_mirrors: Whether flat mirrors reflect inside the cubemap.
        cubemap: Reflect this instead of the scene; see `Cubemap`.
    """

    _needs = (Transform,)
    reflectivity: Number = Number(1, low=0, high=1)
    tint: Paint = Paint((1, 1, 1))
    resolution: Integer = Integer(256, low=1, limit=limits.CUBEMAP_RESOLUTION)
    roughness: Number = Number(0, low=0, high=1)
    parallax: Flag = Flag(True)
    sees_mirrors: Flag = Flag(True)
    cubemap: Field[Cubemap | None, CubemapLike | None] = Field(None, Cubemap)


class Lesson(Component):
    """Lets the player take the mirrors apart, to see what each part is for. The fields are the switches.

    In the window: Enter goes or stops, Space takes one step, S switches the stencil, A attenuation, G gloss maps,
    and C clipping, from the oblique near plane to a clip plane to off.
    """

    stencil: Flag = Flag(True)
    attenuation: Flag = Flag(True)
    gloss: Flag = Flag(True)
    clipping: Choice = Choice("oblique", "plane", "off")
