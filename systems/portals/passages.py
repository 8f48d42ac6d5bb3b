"""What one system tells the next about this step's crossings, beside `Teleported`. No later step reads it."""

from __future__ import annotations

from typing import cast

import numpy as np

from tain.components.body import Body
from tain.components.collider import Collider
from tain.components.transform import Transform
from tain.core.entity import Entity
from tain.core.maths import unplaced
from tain.core.record import Record
from tain.core.vector import Vec3
from tain.core.world import World
from tain.systems.portals.assemblies import Assembly, assemblies
from tain.systems.portals.links import Link


class Passages:
    """The notes of one step.

    Attributes:
        nudges: How far each character had to move from where the map put it, to fit there.
        cameras: The portals that each camera went through, in order.
    """

    def __init__(self, world: World) -> None:
        self.step = -1
        self.nudges: dict[Entity, Vec3] = {}
        self.cameras: dict[Entity, list[Link]] = {}

    def nudge(self, entity: Entity, link: Link, by: Vec3) -> None:
        """Note one more crossing of a character, after which it has moved by so much."""
        self.nudges[entity] = link.vector(self.nudges.get(entity, Vec3())) + by


def passages_of(world: World) -> Passages:
    """The notes of the step that is running, or has just ended."""
    passages = world.derived(Passages)
    if passages.step != world.steps:
        passages.step, passages.nudges, passages.cameras = world.steps, {}, {}
    return passages


def centre_of(record: Record) -> Vec3:
    """The point that decides which side of a portal an entity is on: its centre of mass, or its collider's centre.

    Bodies that are joined share one: that of the character who carries them, or else the centre of all their mass.
    """
    if Body in record:
        world = cast(World, record.world)
        assembly = assemblies(world).get(record.entity) or Assembly((record.entity,))
        if assembly.carrier is not None:
            return centre_of(world.record(assembly.carrier))
        parts = [(world.get(each, Transform), world.get(each, Body)) for each in assembly.bodies]
        centres = [transform.world_matrix[:3] @ (*body.balance, 1) for transform, body in parts]
        return Vec3(*np.average(centres, 0, [body.mass for _, body in parts]).tolist())
    if Collider not in record or not record[Collider].pose[0]:
        return Vec3(*record[Transform].world_position)
    return Vec3(*record[Collider].pose[1:4])


def own_centre(record: Record) -> Vec3:
    """`centre_of` an entity in its own space, as a step has just left it."""
    matrix = record[Transform].world_matrix
    return unplaced(matrix[:3], centre_of(record) - matrix[:3, 3].tolist())
