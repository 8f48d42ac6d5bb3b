"""Rapier's world with all that it has been told, running or frozen."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

import rapier3d as rapier

from tain.core.immutable import Immutable
from tain.core.vector import Vec3
from tain.systems.bodies.ledger import Ledger

FAR = 1e9
"""The greatest length or speed that Rapier is told. Its 32-bit numbers overflow when larger ones are multiplied."""

FASTEST_SPIN = 1000.0  # radians a second

# A collider's `user_data` is its entity's id times `ROLES`, plus one of these. A piece is one of an entity's meshes.
BODY, SCENERY, PIECE, CHARACTER, ROLES = range(5)

_BODY_LINES = {
    "pose": 7,  # of its Transform
    "above": 12,  # its parent's matrix, or zeros
    "scale": 3,
    "motion": 6,  # velocity and spin
    "settings": 5,
    "shape": 1,  # a checksum
    "reach": 3,  # from its centre of mass to its nearest side, to its furthest corner, and to its origin
    "awake": 1,
    "bullet": 1,
    "hooked": 1,
    "passes": 1,  # that the solver adds for its joints
    "doorway": 1,  # the portal that it is passing; negative if it is too large for that
    "restless": 1,  # the speed below which it may fall asleep
}
_SCENERY_LINES = {"owner": 2, "make": 3, "size": 9, "pose": 7, "speed": 1, "teleports": 1}


class Fastening(NamedTuple):
    """A joint as Rapier has it. Handles are an index and a generation.

    Attributes:
        ends: The handles of its body and of the holder's, which is None unless that is a body.
        anchor: What stands in for a holder that is no body.
        anchor_pose: Where that was last sent.
    """

    ends: tuple[object, ...]
    settings: tuple[object, ...]
    handle: tuple[int, int]
    anchor: tuple[int, int] | None
    anchor_pose: tuple[float, ...]


class FrozenSimulation(Immutable):
    """A simulation at one moment. It is only ever kept in memory: Rapier trusts its own bytes."""

    def __init__(self, simulation: Simulation) -> None:
        self.physics = simulation.physics.snapshot()
        self.bodies, self.scenery = simulation.bodies.copy(), simulation.scenery.copy()
        self.joints, self.gravity = simulation.joints.copy(), simulation.gravity

    def footprint(self) -> dict[int, int]:
        arrays = sum(array.nbytes for array in (*self.bodies, *self.scenery))
        return {id(self): len(self.physics) + arrays + 150 * len(self.joints)}


class Simulation:
    """Whoever changes it calls `disturb`.

    Attributes:
        doubted: The bodies whose `contacts` must be checked against Rapier's when it has next stepped.
        arrivals: The rows of the colliders of scenery that this step has added, or put somewhere else.
        journeys: What a step is to carry along: each rigid body, where it is, and where it goes.
    """

    physics: rapier.PhysicsWorld
    bodies: Ledger
    scenery: Ledger
    gravity: Vec3

    def __init__(self, frozen: FrozenSimulation | None) -> None:
        self.physics = rapier.PhysicsWorld() if frozen is None else rapier.PhysicsWorld.restore(frozen.physics)
        self._process: int | None = None
        self.events = rapier.ChannelEventCollector()
        self.physics.event_handler = self.events  # type: ignore[assignment]  # its stubs leave out its own collector
        self.bodies, self.scenery = Ledger(_BODY_LINES, self.physics), Ledger(_SCENERY_LINES, self.physics)
        self.joints: dict[tuple[int, str], Fastening] = {}
        self.gravity = Vec3()
        self.doubted: set[int] = set()
        self.arrivals: list[int] = []
        self.journeys: list[tuple[rapier.RigidBody, rapier.Isometry3, rapier.Isometry3]] = []
        self.disturbed, self._frozen = False, frozen
        if frozen is not None:
            self.bodies.fill(*frozen.bodies)
            self.scenery.fill(*frozen.scenery)
            self.joints, self.gravity = frozen.joints.copy(), frozen.gravity

    def start_thread(self) -> None:
        """Give Rapier one thread to step on. A forked process would wait for ever for its parent's."""
        if self._process != os.getpid():
            self._process = os.getpid()
            self.physics.set_num_threads(1)

    def disturb(self) -> None:
        """Note that something has changed, so that Rapier must take this step even if all is asleep."""
        self.disturbed, self._frozen = True, None

    def frozen(self) -> FrozenSimulation:
        """Its state now: the same object for as long as nothing changes."""
        self._frozen = self._frozen or FrozenSimulation(self)
        return self._frozen

    def is_still(self, frozen: FrozenSimulation | None) -> bool:
        return frozen is not None and frozen is self._frozen

    def carry(self, rigid: rapier.RigidBody, to: rapier.Isometry3) -> None:
        """Have something that no force moves travel to a pose in this step, pushing and carrying bodies."""
        if rigid.is_fixed:
            rigid.body_type = rapier.RigidBodyType.KINEMATIC_POSITION_BASED
        self.journeys.append((rigid, rigid.position, to))

    def advance(self, dt: float, share: float) -> None:
        """Have Rapier simulate `dt` seconds, which end this share of the way through the step's `journeys`."""
        for rigid, start, end in self.journeys:
            rigid.set_next_kinematic_position(end if share >= 1 else start.lerp_slerp(end, share))
        turning = any(not start.rotation.bitwise_equal(end.rotation) for _, start, end in self.journeys)
        parameters = self.physics.integration_parameters
        parameters.dt, parameters.contact_recycling = dt, not turning  # stale contacts creep outward on a turntable
        self.physics.step()

    def stir_around(self, rigid: rapier.RigidBody) -> None:
        """Wake the bodies that touch one which is about to go or to jump, and doubt their contacts."""
        physics = self.physics
        for own in rigid.colliders:
            for pair in physics.narrow_phase.contact_pairs_with(own):
                other = physics.colliders.get(pair.collider2 if pair.collider1 == own else pair.collider1)
                if other is not None and other.user_data % ROLES == BODY:
                    self.doubted.add(other.user_data // ROLES)
                    if other.parent is not None and pair.has_any_active_contact:
                        physics.wake_up(other.parent)


def isometry(pose: Sequence[float]) -> rapier.Isometry3:
    """Rapier's form of a position and a quaternion."""
    x, y, z, i, j, k, w = pose
    return rapier.Isometry3(bounded((x, y, z)), (i, j, k, w))


def bounded(vector: Sequence[float]) -> tuple[float, float, float]:
    """A vector with no part beyond `FAR`."""
    x, y, z = vector
    if abs(x) + abs(y) + abs(z) > FAR:
        x, y, z = (min(max(part, -FAR), FAR) for part in vector)
    return x, y, z
