"""Openings that lead somewhere else."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from tain.assets.geometry import Geometry
from tain.components.mesh import Mesh
from tain.components.reflection import Mirror, Reflective
from tain.components.transform import Transform
from tain.core.entity import Entity, EntityLike
from tain.core.fields import Field, internal, to_entity_or_name
from tain.core.record import Record
from tain.core.schema import Component

Placement = Annotated[tuple[float, ...], 0, 16]
_SHAPE_ADVICE = "use Mesh.quad or Mesh.disc, and turn its Transform"


class Portal(Component):
    """Makes a flat mesh that faces +Z an opening. What goes in at its front comes out of the front of another entity.

    Sight, rays, characters and their cameras go through. They are moved by M_to · Ry(180°) · M_own⁻¹, so a partner of
    half the scale halves them. With no partner, or past `Camera.bounces`, it shows its own material.

    Attributes:
        to: The partner: an entity with a `Transform`, or the name of one, which may be spawned later. For a way back,
            make that a portal too. None closes it.
    """

    _needs = (Transform,)
    to: Field[EntityLike | None, EntityLike | None] = Field(None, to_entity_or_name)
    last_placement = internal(Field[Placement, Placement](()))  # its matrix a step ago, if it was open

    def _check(self, siblings: Mapping[type, Any], record: Record | None) -> None:
        for kind in (Mirror, Reflective):
            if kind in siblings:
                raise ValueError(f"an entity has a Portal or a {kind.__name__}, but not both")
        if Mesh in siblings:
            check_portal_mesh(siblings[Mesh].geometry)

    def _changing(self, name: str, value: Any) -> None:
        if name == "to" and self._record is not None:
            partner_of(self._record, value)


@dataclass(frozen=True)
class Teleported:
    """An entity went in at a portal, and has been moved to the front of its partner."""

    entity: Entity
    portal: Entity


def check_portal_mesh(geometry: Geometry) -> None:
    """Raise unless all of a mesh lies in one plane and faces +Z."""
    faces = geometry.faces
    if faces is None or len(faces) > 1:
        raise ValueError(f"a Portal needs a flat mesh that faces +Z, and this one is not flat; {_SHAPE_ADVICE}")
    for face in faces:
        first, second, third = geometry.vertices[geometry.triangles[face.triangles]].astype(float).transpose(1, 0, 2)
        normal = np.cross(second - first, third - first).sum(0)
        x, y, z = (normal / np.linalg.norm(normal)).round(3) + 0.0
        if z < 1:
            raise ValueError(
                f"a Portal needs a flat mesh that faces +Z, and this one faces ({x:g}, {y:g}, {z:g}); {_SHAPE_ADVICE}"
            )


def partner_of(portal: Record, to: EntityLike | None) -> Record | None:
    """The entity that a portal leads to; None if it is gone or has yet to come. Raises if it has no place."""
    world = portal.world
    partner = None if to is None else world.find(to)
    if partner is None and isinstance(to, int) and to >= world.next_id:
        raise ValueError(
            f"the Portal of {_called(portal)} leads to entity {to}, which does not exist; "
            "give a name for a partner that is spawned later"
        )
    if partner is not None and Transform not in partner:
        raise ValueError(
            f"the Portal of {_called(portal)} leads to {_called(partner)}, which has no Transform to come out of"
        )
    return partner


def _called(record: Record) -> str:
    return repr(record.name) if record.name else f"entity {record.entity}"
