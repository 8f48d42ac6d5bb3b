"""Tells Rapier about hinges, welds, ropes and springs."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import rapier3d as rapier

from tain.components.body import Body
from tain.components.joints import JOINTS, Hinge, Joint, Spring, Tether, frame_in_world, joints_in_force
from tain.components.transform import Parent, Transform
from tain.core.record import Record
from tain.core.schema import state_of
from tain.core.world import World
from tain.systems.bodies.simulation import FAR, FASTEST_SPIN, Fastening, Simulation, isometry

_SHORTEST_ROPE = 1e-3
_MOTOR_GRIP = 1e6  # per second: a motor is up to speed within a step, if its torque allows
_PASSES, _MOTOR_PASSES = 3, 24  # more of the solver's, without which a weld sags and a motor lags under its load
_LEAP = 100.0  # metres a second, past which a holder has been put elsewhere


class Joints:
    """Follows a world's joints.

    Attributes:
        bodies: The entities at either end of one.
        joined: Each body with what it is hinged or welded to, where that is no body.
    """

    def __init__(self) -> None:
        self.bodies: set[int] = set()
        self.joined: set[tuple[int, int]] = set()
        self._followed: list[tuple[tuple[int, str], int]] = []  # the joints whose holders are no bodies
        self._stamp: object = None
        self._pose_stamp: object = None

    def tell(self, world: World, simulation: Simulation, dt: float) -> None:
        """Bring Rapier up to date."""
        stamp = world.stamp(*JOINTS), world.member_stamp(Body)
        if stamp != self._stamp or not all(world.find(holder) is not None for _, holder in self._followed):
            self._stamp = stamp
            self._refasten(world, simulation)
        if self._followed and world.stamp(Transform, Parent) != self._pose_stamp:
            self._pose_stamp = world.stamp(Transform, Parent)
            for key, holder in self._followed:
                _follow(simulation, key, world.record(holder), dt)

    def _refasten(self, world: World, simulation: Simulation) -> None:
        self.bodies, self.joined, self._followed, self._pose_stamp = set(), set(), [], None
        wanted = {
            (record.entity, type(joint).__name__): (joint, record, holder)
            for joint, record, holder in joints_in_force(world)
        }
        for key in sorted(simulation.joints.keys() - wanted.keys()):
            _release(simulation, key)
        passes = np.zeros(len(simulation.bodies["id"]))
        for key, (joint, record, holder) in wanted.items():
            _fasten(simulation, key, joint, record, holder)
            driven = isinstance(joint, Hinge) and joint.motor is not None
            passes[record.row] = max(passes[record.row], _MOTOR_PASSES if driven else _PASSES)
            self.bodies |= {record.entity} if holder is None else {record.entity, holder.entity}
            if holder is not None and Body not in holder:
                self._followed.append((key, holder.entity))
                self.joined |= set() if isinstance(joint, Tether) else {(record.entity, holder.entity)}
        for row in simulation.bodies.in_order(np.flatnonzero(passes != simulation.bodies["passes"])).tolist():
            simulation.bodies.rigid[row].additional_pgs_iterations = simulation.bodies["passes"][row] = int(passes[row])


def _raw(handle: Any) -> tuple[int, int]:
    return handle.index, handle.generation


def _fasten(simulation: Simulation, key: tuple[int, str], joint: Joint, record: Record, holder: Record | None) -> None:
    physics, own = simulation.physics, simulation.bodies.handle(record.row)
    far = simulation.bodies.handle(holder.row) if holder is not None and Body in holder else None
    ends, settings = (_raw(own), far and _raw(far), joint.holder), tuple(state_of(joint).values())
    known = simulation.joints.get(key)
    if known is not None and (known.ends, known.settings) == (ends, settings):
        return
    simulation.disturb()
    if known is not None and known.ends == ends:
        physics.impulse_joints[rapier.ImpulseJointHandle(*known.handle)].data = _described(joint)
        simulation.joints[key] = known._replace(settings=settings)
        for end in filter(None, (own, far)):
            physics.wake_up(end)
        return
    if known is not None:
        _release(simulation, key)
    pose = frame_in_world(holder).numbers
    other = far or physics.add_body(rapier.RigidBody.fixed().position(isometry(pose)))
    handle = physics.impulse_joints.insert(other, own, _described(joint), wake_up=False)
    for end in filter(None, (own, far)):
        physics.wake_up(end)
    simulation.joints[key] = Fastening(ends, settings, _raw(handle), None if far else _raw(other), pose)


def _release(simulation: Simulation, key: tuple[int, str]) -> None:
    physics, fastening = simulation.physics, simulation.joints.pop(key)
    simulation.disturb()
    handle = rapier.ImpulseJointHandle(*fastening.handle)
    if physics.impulse_joints.get(handle) is not None:  # or it has gone with one of its bodies
        physics.impulse_joints.remove(handle, wake_up=True)
    if fastening.anchor is not None:
        physics.remove_body(rapier.RigidBodyHandle(*fastening.anchor))


def _follow(simulation: Simulation, key: tuple[int, str], holder: Record, dt: float) -> None:
    fastening, pose = simulation.joints[key], frame_in_world(holder).numbers
    if pose != fastening.anchor_pose:
        assert fastening.anchor is not None
        simulation.disturb()
        simulation.joints[key] = fastening._replace(anchor_pose=pose)
        anchor = simulation.physics.rigid_bodies[rapier.RigidBodyHandle(*fastening.anchor)]
        if math.dist(pose[:3], fastening.anchor_pose[:3]) > _LEAP * dt:
            anchor.position = isometry(pose)
        else:
            simulation.carry(anchor, isometry(pose))
        simulation.physics.wake_up(
            simulation.physics.impulse_joints[rapier.ImpulseJointHandle(*fastening.handle)].body2
        )


def _described(joint: Joint) -> rapier.GenericJoint:
    """Rapier's joint, whose first body is the holder. A hinge turns about the X of its frames."""
    masks, turning = rapier.JointAxesMask, rapier.JointAxis.ANG_X
    if isinstance(joint, Tether):
        length = min(joint.span if joint.length is None else joint.length, FAR)
        if isinstance(joint, Spring):
            data = rapier.SpringJoint(length, joint.stiffness, joint.damping).data
        else:
            data = rapier.RopeJoint(max(length, _SHORTEST_ROPE)).data
    else:
        data = rapier.GenericJoint(masks.LOCKED_REVOLUTE_AXES if isinstance(joint, Hinge) else masks.LOCKED_FIXED_AXES)
    data.local_frame1, data.local_frame2 = isometry(joint.far_end), isometry(joint.own_end)
    data.contacts_enabled = isinstance(joint, Tether)
    if isinstance(joint, Hinge) and joint.limits is not None:
        data.set_limits(turning, *map(math.radians, joint.limits))
    if isinstance(joint, Hinge) and joint.motor is not None:
        data.set_motor_velocity(turning, min(max(math.radians(joint.motor), -FASTEST_SPIN), FASTEST_SPIN), _MOTOR_GRIP)
        data.set_motor_max_force(turning, joint.torque)
    return data
