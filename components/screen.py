"""Monitors and rear-view displays."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from tain.components.camera import Camera
from tain.components.mesh import Mesh
from tain.components.transform import Transform
from tain.core.entity import Entity, EntityLike
from tain.core.fields import Field, to_entity_or_name
from tain.core.record import Record
from tain.core.schema import Component
from tain.core.world import World


class Screen(Component):
    """Makes the entity's mesh show, unlit, what a camera sees. The picture lies on it as a texture would.

    The picture has the proportions of the mesh. With no camera, the mesh shows its own material.

    Attributes:
        camera: An entity with a `Camera`, active or not, or the name of one, which may be spawned later. None switches
            the screen off.
    """

    _needs = (Transform,)
    camera: Field[EntityLike | None, EntityLike | None] = Field(None, to_entity_or_name)

    def _check(self, siblings: Mapping[type, Any], record: Record | None) -> None:
        if Mesh in siblings and siblings[Mesh].geometry.uvs is None:
            raise ValueError("a Screen needs a mesh with texture coordinates; use Mesh.quad, or give yours `uvs`")

    def _changing(self, name: str, value: Any) -> None:
        if self._record is not None:
            _camera_of(self._record, value)


def screens_on(world: World) -> Iterator[tuple[Entity, Record]]:
    """Each screen that has a camera, with that camera's entity."""
    for entity, (screen,) in world.query(Screen) if world.having(Screen) else ():
        if (camera := _camera_of(world.record(entity), screen.camera)) is not None:
            yield entity, camera


def _camera_of(screen: Record, camera: EntityLike | None) -> Record | None:
    """The entity whose view a screen shows; None if it is gone or has yet to come. Raises if it has no camera."""
    found = None if camera is None else screen.world.find(camera)
    if found is not None and Camera not in found:
        owner, other = (repr(each.name) if each.name else f"entity {each.entity}" for each in (screen, found))
        raise ValueError(f"the Screen of {owner} is to show what {other} sees, but that has no Camera")
    return found
