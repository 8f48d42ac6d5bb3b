"""A subview as a value: all that the planner and the stencil pass know of a mirror, or of anything like one."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tain.assets.texture import Texture
from tain.core.maths import Array
from tain.systems.scene.apertures import Aperture
from tain.systems.scene.refractors import Refractor

_IDENTITY = np.eye(3)


class Composite(NamedTuple):
    """How a subview's picture is laid over its surface: mix(surface, tint x picture, share x gloss x fade).

    By default the picture replaces the surface. Where a face has several subviews, each is laid over those before it.

    Attributes:
        share: From 0 to 1.
        tint: Multiplies the picture, as linear light.
        gloss_map: Scales the share by its alpha, or its grey if it has none. An entity has one at most.
        fade_distance: The height above the clip plane at which things have faded most; 0 for no fade.
        roughness: Blurs the picture, the more the higher a thing is above the clip plane.
        fresnel: Raises the share toward 1 at grazing angles.
        distorts: Whether the surface's shader or normal map tilts its normal, and so shifts the picture.
        water: For the engine's own `Water`, whose shader then takes the place of all this.
    """

    share: float = 1.0
    tint: tuple[float, ...] = (1.0, 1.0, 1.0)
    gloss_map: Texture | None = None
    fade_distance: float = 0.0
    roughness: float = 0.0
    fresnel: bool = False
    distorts: bool = False
    water: Refractor | None = None

    @property
    def most_share(self) -> float:
        """The most of any pixel that comes from the picture."""
        return 1.0 if self.fresnel else self.share

    @property
    def reads_picture(self) -> bool:
        """Whether a shader has to read the picture, which blending alone cannot lay over the surface."""
        return bool(self.fade_distance or self.roughness or self.distorts or self.water)


@dataclass(frozen=True, eq=False)
class Subview:
    """Another view of the same world, which is seen in a flat face. It takes one of `Camera.bounces`.

    Attributes:
        aperture: The face, seen from its front. Where the subview is not drawn, the face shows its own material.
        transform: The 4x4 matrix that takes a ray which reaches the aperture to the ray that goes on from there.
        clip_plane: Where those rays go on from, as a, b, c, d. Only what has ax + by + cz + d > 0 is drawn.
        composite: How the picture is laid over the face.
        passable: Whether an eye may go through. One that lies just in the plane then counts as in front of it.
        index_ratio: For `Water`, the index of refraction before the face over that behind it.
        flips: Whether the transform turns counter-clockwise triangles clockwise.
        scale: How many times longer the transform makes things.
    """

    aperture: Aperture
    transform: Array
    clip_plane: Array
    composite: Composite = Composite()  # noqa: RUF009  (it is immutable)
    passable: bool = False
    index_ratio: float = 1.0
    flips: bool = field(init=False)
    scale: float = field(init=False)

    def __post_init__(self) -> None:
        transform, plane = np.array(self.transform, float), np.array(self.clip_plane, float)
        owner = f"the subview of entity {self.aperture.entity}"
        is_matrix = transform.shape == (4, 4) and math.isfinite(transform.sum())
        determinant = float(np.linalg.det(transform)) if is_matrix else 0.0
        if not determinant:
            raise ValueError(f"{owner} needs a finite 4x4 transform that has an inverse, not {transform.tolist()}")
        is_plane = plane.shape == (4,) and math.isfinite(plane.sum())
        length = math.hypot(*plane[:3].tolist()) if is_plane else 0.0
        if not length:
            raise ValueError(f"{owner} needs a clip plane a, b, c, d whose normal is not 0, not {plane.tolist()}")
        vars(self).update(
            transform=transform, clip_plane=plane / length, flips=determinant < 0, scale=math.cbrt(abs(determinant))
        )

    @cached_property
    def inverse(self) -> Array:
        """The matrix that takes a point to where it appears, behind the aperture."""
        return np.linalg.inv(self.transform)

    @cached_property
    def keeps_lengths(self) -> bool:
        """Whether the transform only moves, turns and reflects."""
        linear = self.transform[:3, :3]
        return bool(np.abs(linear @ linear.T - _IDENTITY).max() < 1e-6)

    @cached_property
    def _value(self) -> tuple[object, ...]:
        arrays = self.transform.tobytes(), self.clip_plane.tobytes()
        return self.aperture, *arrays, self.composite, self.passable, self.index_ratio

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Subview) and self._value == other._value

    def __hash__(self) -> int:
        return hash(self._value)
