"""What a drag of the gizmo, which lies in world space, makes of a transform, which lies in its parent's."""

from __future__ import annotations

import math

import numpy as np

from tain.components.transform import Parent, Transform
from tain.core import maths
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.rigid import quaternions
from tain.core.vector import Vec3
from tain.core.world import World

_UNMOVED = 2e-4  # the share of a drag that the gizmo's 32 bits may put along another axis


class Drag:
    """Begins with a transform as it is. Its results are short numbers, and parts that are not dragged stay exact.

    Attributes:
        origin: Where the gizmo is.
        axes: Its unit axes, as columns: the entity's own if `local`, or else the world's.
    """

    def __init__(self, world: World, entity: Entity, local: bool) -> None:
        transform = world.get(entity, Transform)
        self._position, self._rotation, self._scale = transform.position, transform.rotation, transform.scale
        self._quaternion, self._local = transform.quaternion, local
        self._above = _parent_matrix(world, entity)[:3, :3]
        left, stretches, right = np.linalg.svd(self._above)
        self._above_turn: Array = left @ right  # without scale and shear, but with any mirroring
        self._digits = 3 + max(round(math.log10(stretches[0] or 1)), 0)  # a millimetre in the world
        self.origin: Array = np.array(transform.world_position)
        own = self._above_turn @ np.array(maths.axes(self._quaternion)).T
        self.axes: Array = own * (np.linalg.det(own), 1, 1) if local else np.eye(3)

    def moved_to(self, place: Array, step: float | None) -> Vec3:
        """The position for a place in the world. It snaps to the world's grid, or along its own axes by steps."""
        along = (place - self.origin) @ self.axes
        dragged = np.abs(along) > _UNMOVED * max(np.abs(along).max(), 1e-2)
        if step:
            start = np.zeros(3) if self._local else self.origin
            along = np.round((start + along) / step) * step - start
        offset = np.linalg.pinv(self._above) @ self.axes @ (along * dragged)
        return _shortened(self._position, self._position + offset, self._digits + 2 * bool(step))

    def turned_to(self, axes: Array, step: float | None) -> Vec3:
        """The rotation for the gizmo's new axes."""
        *axis, cosine = quaternions((self.axes.T @ axes)[..., None])[:, 0]
        degrees = math.degrees(2 * math.atan2(math.hypot(*axis), cosine))
        degrees = round(maths.shortest_turn(degrees) / (step or 0.1)) * (step or 0.1)
        if not degrees:
            return self._rotation
        about = maths.unit(np.array(axis))
        about = about.round() if np.abs(about).max() > 0.9999 else about
        in_parent = self._above_turn.T @ self.axes @ about * np.linalg.det(self._above_turn)
        turned = maths.multiply(maths.from_axis(in_parent, degrees), self._quaternion)
        return _shortened(self._rotation, _nearest_angles(maths.to_euler(turned), self._rotation), 2)

    def scaled_by(self, factors: Array, step: float | None) -> Vec3:
        """The scale for a stretch along its own axes. It never gets to zero."""
        dragged, scale = np.abs(factors - 1) > _UNMOVED, np.array(self._scale)
        sizes = np.where(scale == 0, 1, np.abs(scale))
        if step:  # the longest side snaps, and the others keep in proportion
            longest = (sizes * dragged).argmax()
            factors = np.full(3, max(round(sizes[longest] * factors[longest] / step), 1) * step / sizes[longest])
        stretched = np.copysign(sizes, scale) * np.maximum(factors, 1e-3)
        return Vec3(*np.where(dragged, [float(f"{part:.4g}") for part in stretched], scale).tolist())


def _parent_matrix(world: World, entity: Entity) -> Array:
    parent = world.try_get(entity, Parent)
    if parent is None:
        return np.eye(4)
    above = world.try_get(parent.entity, Transform)
    return _parent_matrix(world, parent.entity) if above is None else above.world_matrix


def _nearest_angles(angles: Vec3, before: Vec3) -> Vec3:
    """Of the two ways to write a rotation, the one that changes least."""
    x, y, z = angles
    ways = [maths.shortest_turn(np.array(each) - before) for each in ((x, y, z), (180 - x, y + 180, z + 180))]
    least: Array = min(ways, key=lambda way: float(np.abs(way).sum()))
    return Vec3(*least.tolist()) + before


def _shortened(old: Vec3, new: Vec3, digits: int) -> Vec3:
    pairs = zip(old, new, strict=True)
    return Vec3(*(was if abs(now - was) < 1e-9 else round(float(now), digits) + 0.0 for was, now in pairs))
