"""`Spin`, `Orbit` and `Bounce`, each for all entities at once."""

import numpy as np

from tain.components.motion import Bounce, Orbit, Spin
from tain.components.transform import Transform
from tain.core import maths
from tain.core.columns import Rows, chunks, picked, rows_of
from tain.core.maths import Array
from tain.core.schedule import only_with
from tain.core.table import Writes
from tain.core.world import World

_CHUNK = 12_288  # rows
# In a product of quaternions, for the x, y and z of the first: the parts that gain, and from which parts of the
# second; then the same for those that lose.
_TERMS = (
    (np.s_[::2], np.s_[3::-2], np.s_[1::2], np.s_[2::-2]),
    (np.s_[:2], np.s_[2:], np.s_[2:], np.s_[:2]),
    (np.s_[1:3], np.s_[::3], np.s_[::3], np.s_[1:3]),
)


class _Turns:
    """The quaternion that each row turns by in one step; the identity for rows that do not spin."""

    def __init__(self, world: World) -> None:
        self.quaternions: Array = np.zeros((4, 0))
        self.rows: Rows = slice(0, 0)
        self.axes: list[int] = []  # those that any turn has a part along
        self._writes = Writes()
        self._key: object = None
        self._dt = 0.0

    def update(self, world: World, dt: float) -> None:
        key = (world.stamp(Spin), dt)
        if key == self._key:
            return
        table = world.table(Spin)
        stale: Rows | None = self._writes.take(table)
        if stale is None or dt != self._dt:
            stale, self.quaternions = slice(None), np.zeros_like(table.numbers[:4])
        self._key, self._dt = key, dt
        half = np.radians(table["speed"][stale] * table.present[stale]) * (dt / 2)
        self.quaternions[:3, stale] = maths.unit(table["axis"][:, stale].T).T * np.sin(half)
        self.quaternions[3, stale] = np.cos(half)
        self.axes = [axis for axis in range(3) if axis in self.axes or self.quaternions[axis, stale].any()]
        spinning = np.flatnonzero(table.present)
        # Turning a few gaps by nothing is quicker than gathering the rest.
        dense = len(spinning) and spinning[-1] - spinning[0] < 4 * len(spinning)
        self.rows = slice(spinning.item(0), spinning.item(-1) + 1) if dense else spinning


@only_with(Spin)
def spin(world: World, dt: float) -> None:
    """Turn everything that has a `Spin`."""
    turns = world.derived(_Turns)
    turns.update(world, dt)
    quaternions, rows = world.table(Transform)["quaternion"], turns.rows
    for chunk in chunks(rows, _CHUNK):
        quaternions[:, chunk] = _turned(picked(quaternions, chunk), picked(turns.quaternions, chunk), turns.axes)
    world.touch(Transform, rows)


def _turned(quaternions: Array, turns: Array, axes: list[int]) -> Array:
    """`maths.multiply` for whole columns, in few calls, and without the terms that are known to be zero."""
    product: Array = quaternions * turns[3]
    for axis in axes:
        gaining, gains, losing, losses = _TERMS[axis]
        terms = quaternions * turns[axis]
        gainers, losers = product[gaining], product[losing]
        gainers += terms[gains]
        losers -= terms[losses]
    return product


@only_with(Orbit)
def orbit(world: World, dt: float) -> None:
    """Move everything that has an `Orbit` along its circle."""
    orbits, positions = world.table(Orbit), world.table(Transform)["position"]
    rows = rows_of(orbits.present)
    progress = orbits["progress"]
    progress[rows] = turned = progress[rows] + orbits["speed"][rows] * dt
    angles = np.radians(orbits["phase"][rows] + turned)
    centres, radii = picked(orbits["center"], rows), orbits["radius"][rows]
    positions[0, rows] = centres[0] + radii * np.cos(angles)
    positions[1, rows] = centres[1] + world.table(Bounce)["lift"][rows] if world.having(Bounce) else centres[1]
    positions[2, rows] = centres[2] - radii * np.sin(angles)
    world.touch(Orbit, rows)
    world.touch(Transform, rows)


@only_with(Bounce)
def bounce(world: World, dt: float) -> None:
    """Lift everything that has a `Bounce` to where it is at the world's time."""
    bounces = world.table(Bounce)
    rows = rows_of(bounces.present)
    lifts = bounces["height"][rows] * np.abs(np.sin(np.pi * world.time / bounces["period"][rows]))
    world.table(Transform)["position"][1, rows] += lifts - bounces["lift"][rows]
    bounces["lift"][rows] = lifts
    world.touch(Bounce, rows)
    world.touch(Transform, rows)


def plugin(world: World) -> None:
    """Run `Spin`, `Orbit` and `Bounce`."""
    world.add_system(spin, "builtin")
    world.add_system(orbit, "builtin")
    world.add_system(bounce, "builtin")
