"""Every enabled collider's shape in world space, as arrays."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from tain.assets.bvh import BoxTest, triangles_near
from tain.components.body import Body
from tain.components.camera import Camera
from tain.components.character import Character
from tain.components.collider import Collider, child_meshes
from tain.components.mesh import Mesh
from tain.components.model import Model
from tain.components.transform import Parent, Transform
from tain.core.arrays import bits_differ, widened
from tain.core.columns import Rows, rows_of_sorted
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.rigid import split
from tain.core.schedule import only_with
from tain.core.world import World
from tain.systems.collision.broad import BoxIndex
from tain.systems.collision.fitting import (
    AUTO,
    BOX,
    CAPSULE,
    CHARACTER,
    MESH,
    SPHERE,
    FitWatcher,
    fitted_boxes,
    measure_children,
    own_kind,
    uneven,
)
from tain.systems.collision.shapes import Capsule, OrientedBox, Point, along
from tain.systems.collision.sweep import Obstacle, Triangles
from tain.systems.spatial.hierarchy import hierarchy
from tain.systems.spatial.mesh_boxes import local_boxes, placed_boxes
from tain.systems.spatial.transforms import Placements

_LEAST_RADIUS = 0.01  # of a character
_LINES = (3, 9, 3, 1, 3, 3, 3, 6, 13)  # that each of the arrays in `_make_room` takes
_SHAPE, _BOUNDS = slice(0, 16), slice(16, 22)  # the lines from `center` to `radius`, and of `low` and `high`


class Colliders:
    """Each collider is a box with unit `axes` and `half` sizes, grown by a `radius`: a sphere's box is a point.

    A mesh collider's is the box around it. A collider goes by its entity's row, along each array's last axis. Rows
    depend on history, so whatever has an order takes it from `ids`.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self.ids: Array = np.zeros(0, np.int64)
        self.kind: Array = np.zeros(0, int)
        self.scenery_changed = False
        """Whether anything solid but a character has changed, since the reader of this last cleared it."""
        self._placements, self._changes, self._index = Placements(), FitWatcher(world), BoxIndex()
        self._numbers: Array = np.zeros((sum(_LINES), 0))
        self._marks: Array = np.zeros((9, 0), bool)
        self._body_marks: Array = np.zeros((6, 0), bool)
        self._teleports: Array = np.zeros(0)
        self._parts: dict[int, list[int]] = {}  # the rows of the meshes of each mesh collider that has several
        self._wholes: Array = np.zeros(0, int)  # for each such mesh, its collider's row plus one
        self.unsurveyed: Array = np.zeros(0, bool)
        """The rows that may have changed since the finder of paths last cleared this."""
        self._stamp: tuple[object, ...] = ()
        self._any_behind = False
        self._make_room()

    @property
    def watching_bodies(self) -> bool:
        """Whether there is a character or a trigger. Nothing else needs to know in each step where bodies are."""
        return bool((self.active & ~self.scenery).any())

    def update(self, bodies: bool = True) -> Colliders:
        """Follow the world, working out again only the colliders that have moved or changed.

        Without `bodies`, those that have only moved are left as they were until someone asks for them.
        """
        world = self.world
        if self._stamps() == self._stamp and not (bodies and self._any_behind):
            return self
        if world.row_count > len(self.ids):
            self._make_room()
        refitted = self._to_refit()
        moved = self._placements.update(world)
        stale = np.zeros(len(self.ids), bool)
        if len(teleported := self._changes.teleported()):
            stale[teleported] = True
            hierarchy(world).pass_down(stale)
        stale |= self._shifted  # in case rounding has kept its transform as it was
        self._shifted[:] = False
        if len(refitted):
            self._refit(refitted)
        if moved is not None:
            stale[: len(moved)] |= moved
            if self._parts:
                wholes = self._wholes[: len(moved)][moved]
                stale[wholes[wholes > 0] - 1] = True
        stale &= world.table(Collider).present[: len(stale)]
        if self._any_behind or not bodies:
            self._catch_up(stale, bodies)
        stale[refitted] = True
        rows = np.flatnonzero(stale)
        if len(rows):
            self._follow(rows)
        self._overlook_writes()
        return self

    @contextmanager
    def moving_bodies(self, rows: Rows) -> Iterator[None]:
        """For a block that only moves these bodies. In a world with no children, that leaves `update` no work."""
        current = self._stamps() == self._stamp
        yield
        if current and not self.world.having(Parent):
            self._behind[rows], self._any_behind = True, True
            self._stamp = self._stamps()

    def touch(self) -> None:
        """Note that only colliders' internal fields have been written since `update`, which changes no shape."""
        self.world.touch(Collider)
        self._overlook_writes()

    def find(self, entity: int) -> int | None:
        """An entity's row, if it has a collider that is enabled."""
        record = self.world.find(entity)
        return record.row if record is not None and self.active.item(record.row) else None

    def entity(self, row: int) -> Entity:
        return Entity(self.ids.item(row))

    def in_order(self, rows: Array) -> Array:
        """Rows in the order of their ids."""
        return np.asarray(rows[self.ids[rows].argsort()])

    def search(self, low: Array, high: Array, among: Array) -> tuple[Array, Array]:
        """Each overlap of a given box with that of a collider in a mask: the box's number and the row, in no order."""
        return self._index.search(low, high, self.low, self.high, among)

    def near(self, low: Array, high: Array, among: Array) -> list[int]:
        """The colliders in a mask whose boxes overlap one box, in order."""
        _, rows = self.search(low[:, None], high[:, None], among)
        return sorted(rows.tolist(), key=self.ids.item)

    def motions(self, rows: Array) -> Array:
        """How far some colliders have come in this step, shaped (3, rows). A teleport does not count."""
        table = self.world.table(Collider)
        continuous = self._teleports[rows] == table["start_teleports"][rows]
        return np.asarray((self.origins(rows) - table["start"].take(rows, 1)) * continuous)

    def moving(self, among: Array) -> tuple[Array, Array]:
        """Those colliders in a mask that have come some way in this step, in order, and their `motions`."""
        rows = self.in_order(np.flatnonzero(self._displaced & among))
        motions = self.motions(rows)
        some = motions.any(0)
        return rows[some], motions.compress(some, 1)

    def in_play(self, among: Array) -> Array:
        """A mask, less the bodies if nothing is `watching_bodies`."""
        return among if not self.world.having(Body) or self.watching_bodies else among & ~self.dynamic

    def mark_starts(self) -> None:
        """Count `motions` from here."""
        self._index.tidy(self.low, self.high)
        table, rows = self.world.table(Collider), np.flatnonzero(self.in_play(self._displaced))
        self._displaced[rows] = False
        if len(rows):
            table["start"][:, rows], table["start_teleports"][rows] = self.origins(rows), self._teleports[rows]
            self.touch()

    def origins(self, rows: Array) -> Array:
        """Where some rows' entities are, shaped (3, rows)."""
        return np.asarray(self.matrices[:, 3].take(rows, 1))

    @property
    def matrices(self) -> Array:
        """The top three lines of every row's world matrix."""
        return self._placements.matrices

    def convex(self, row: int) -> Capsule | OrientedBox:
        """One collider's shape; the box around it, for a mesh."""
        numbers = self._numbers[_SHAPE, row].tolist()
        center, axes, half = numbers[:3], (numbers[3:6], numbers[6:9], numbers[9:12]), numbers[12:15]
        if self.kind.item(row) in (BOX, MESH):
            return OrientedBox(center, axes, half)
        axis, length = axes[half.index(max(half))], max(half)
        return Capsule(along(center, axis, -length), along(center, axis, length), numbers[15])

    def bounds(self, row: int) -> list[float]:
        """One collider's `low` and `high`, as six numbers."""
        return self._numbers[_BOUNDS, row].tolist()  # type: ignore[no-any-return]

    def spines(self, rows: Array) -> tuple[Array, Array]:
        """The two ends of the segments inside some round colliders, each shaped (3, rows)."""
        half, center = self.half.take(rows, 1), self.center.take(rows, 1)
        reach = self.axes[half.argmax(0), :, rows].T * half.max(0)
        return center - reach, center + reach

    def obstacle(self, row: int, low: Point | Array, high: Point | Array) -> Obstacle:
        """One collider's shape; for a mesh, its triangles that may lie within a box."""
        if self.kind.item(row) != MESH:
            return self.convex(row)
        return Triangles(self.corners(row, np.asarray(low), np.asarray(high)))

    def corners(self, row: int, low: Array, high: Array) -> Array:
        """Those triangles of a mesh collider that may lie within a box, shaped (triangles, 3, 3)."""
        return np.concatenate([np.zeros((0, 3, 3)), *(self._corners(part, low, high) for part in self.meshes(row))])

    def meshes(self, row: int) -> list[int]:
        """The rows of the meshes that a mesh collider is made of."""
        return self._parts.get(row) or ([row] if self.world.table(Mesh).present.item(row) else [])

    def shift(self, rows: int | Array, by: Point | Array) -> None:
        """Note that characters have moved, for those that move after them."""
        self.center[:, rows] += by
        self._numbers[_BOUNDS, rows] += [*by, *by]
        self._shifted[rows] = True

    def _to_refit(self) -> Array:
        """The rows whose shapes must be chosen and measured again."""
        rows = self._changes.refitted() if self._stamp[1:] != self._stamps()[1:] else np.zeros(0, int)
        if len(rounded := np.flatnonzero(self._rounded)):
            rows = np.union1d(rows, rounded[uneven(self.world, rounded) != self._squashed[rounded]])
        return rows

    def _catch_up(self, stale: Array, bodies: bool) -> None:
        """Add to a mask the bodies that were left behind; or, without `bodies`, take all out and leave them behind."""
        stale |= self._behind
        self._behind[:] = False if bodies else stale & self.dynamic
        stale &= ~self._behind
        self._any_behind = bool(self._behind.any())

    def _overlook_writes(self) -> None:
        self._changes.overlook_writes()
        self._stamp = self._stamps()

    def _stamps(self) -> tuple[object, ...]:
        world = self.world
        return (
            world.stamp(Transform),  # which alone changes no fit
            world.stamp(Parent, Mesh, Model, Collider),
            world.member_stamp(Character, Camera, Body),
            world.row_count,
        )

    def _corners(self, row: int, low: Array, high: Array) -> Array:
        matrix = self.matrices[..., row]

        def test_for(inverse: Array) -> BoxTest:
            middle = (inverse @ ((low + high) / 2 - matrix[:, 3]))[:, None]
            reach = (np.abs(inverse) @ ((high - low) / 2))[:, None]
            return lambda lows, highs: np.asarray(((lows <= middle + reach) & (highs >= middle - reach)).all(0))

        return triangles_near(self.world.table(Mesh).value("geometry", row), matrix, test_for)

    def _make_room(self) -> None:
        count = len(self.world.table(Collider).present)
        self.unsurveyed = widened(self.unsurveyed, count)
        self.ids, self.kind = widened(self.ids, count), widened(self.kind, count)
        self._teleports, self._wholes = widened(self._teleports, count), widened(self._wholes, count)
        self._numbers, self._marks = widened(self._numbers, count, np.nan), widened(self._marks, count)
        self.center, axes, self.half, radius, self.low, self.high, self._reach, boxes, self._made_from = np.split(
            self._numbers, np.cumsum(_LINES[:-1])
        )
        self.axes, self.radius, self._boxes = axes.reshape(3, 3, count), radius[0], boxes.reshape(2, 3, count)
        self.attached, self._displaced, self._shifted, self.choosy = self._marks[5:]
        """`attached` has a parent or an `ignores`, and `choosy` an `only` or a `passes`."""
        self.active, self.solid, self.walking, self.scenery, self.stirred = self._marks[:5]
        """`scenery` is solid and no character. `stirred` may have changed since the reader of that last cleared it."""
        self._body_marks = widened(self._body_marks, count)
        self._behind, self._rounded, self._squashed, self.dynamic, self.followed, self.refitted = self._body_marks
        """`dynamic` has a `Body`. The last two may have changed, or changed shape, since their reader cleared them."""

    def _refit(self, rows: Array) -> None:
        world, table = self.world, self.world.table(Collider)
        self.scenery_changed |= bool(self.scenery[rows].any())
        active = table.present[rows] & (table["enabled"][rows] > 0)
        solid, walking = active & (table["trigger"][rows] == 0), active & world.table(Character).present[rows]
        self.active[rows], self.solid[rows], self.walking[rows] = active, solid, walking
        self.scenery[rows] = solid & ~walking
        self.attached[rows] = world.table(Parent).present[rows] | (table["ignores"][rows] > 0)
        self.choosy[rows] = (table["only"][rows] > 0) | (table["passes"][rows] > 0)
        self.scenery_changed |= bool(walking.any())  # it may have missed some change while it was switched off
        self.ids[rows], self.kind[rows] = world.row_entities[rows], np.where(walking, CHARACTER, table["shape"][rows])
        for row in self._parts.keys() & rows.tolist() if self._parts else ():
            self._wholes[self._parts.pop(row)] = 0
        self.dynamic[rows], self.refitted[rows], self._rounded[rows] = world.table(Body).present[rows], True, False
        automatic = rows[active & ~walking & (table["shape"][rows] == AUTO)]
        rows = rows[active]
        for row, parts in (measure_children(world, rows) | self._choose_kinds(automatic)).items():
            if parts and self.kind[row] == MESH:
                self._parts[row], self._wholes[parts] = parts, row + 1
        self._boxes[..., rows] = fitted_boxes(world, rows, self.kind[rows])

    def _choose_kinds(self, rows: Array) -> dict[int, list[int]]:
        """Settle what "auto" means for some colliders. Returns the meshes of those that have children's as well."""
        world, wholes = self.world, {}
        self._squashed[rows] = uneven(world, rows)
        for row in rows.tolist():
            record = world.record(self.ids.item(row))
            kind, fitted = own_kind(record), record[Collider].size is None
            if fitted and Mesh in record and (parts := child_meshes(record)):
                kind, wholes[row] = MESH, [row, *(part.row for part in parts)]
            self._rounded[row] = fitted and kind in (SPHERE, CAPSULE)
            self.kind[row] = MESH if self._rounded[row] and self._squashed[row] else kind
        return wholes

    def _follow(self, rows: Array) -> None:
        """Bring some rows up to date, whether or not they have colliders."""
        self._teleports[rows] = hierarchy(self.world).summed(self.world.table(Transform)["teleports"], rows)
        self._displaced[rows], self.stirred[rows] = self.world.table(Collider).present[rows], True
        self.scenery_changed |= bool(self.scenery[rows].any())
        self.followed[rows] = True
        self.unsurveyed[rows] = True
        self._index.note(rows, self.active, self.walking)
        rows = rows[self.active[rows]]
        if len(rows):
            self._place(rows)

    def _place(self, rows: Array) -> None:
        matrices, boxes = self.matrices.take(rows, 2), self._boxes.take(rows, 2)
        if self._parts:
            self._box_groups(rows, matrices, boxes)
        linear, kind = matrices[:, :3], self.kind[rows]
        upright = kind == CHARACTER
        if upright.any():  # whose capsules stay as they are, however they turn or lean
            linear[..., upright] = np.eye(3)[..., None] * np.sqrt((linear[..., upright] ** 2).sum(0)).round(9)
        center = (linear * boxes[0]).sum(1) + matrices[:, 3]
        made_from = np.concatenate([linear.reshape(9, len(rows)), boxes[1], kind[None]])
        reshaped, span = bits_differ(made_from, self._made_from.take(rows, 1)).any(0), rows_of_sorted(rows)
        if reshaped.any():
            self._made_from[:, span] = made_from
            self._shape(rows[reshaped], linear.compress(reshaped, 2), boxes[1].compress(reshaped, 1))
        reach = self._reach.take(rows, 1)
        self.center[:, span], self.low[:, span], self.high[:, span] = center, center - reach, center + reach

    def _box_groups(self, rows: Array, matrices: Array, boxes: Array) -> None:
        """Put a world-space box around each mesh collider that is made of its children, wherever they are now."""
        meshes = np.flatnonzero(self.kind[rows] == MESH).tolist()
        places = [place for place in meshes if rows.item(place) in self._parts]
        if places:
            parts = [self._parts[row] for row in rows[places].tolist()]
            all_parts, firsts = np.concatenate(parts), np.cumsum([0, *map(len, parts[:-1])])
            low, high = placed_boxes(local_boxes(self.world).take(all_parts, 2), self.matrices.take(all_parts, 2))
            low, high = np.minimum.reduceat(low, firsts, 1), np.maximum.reduceat(high, firsts, 1)
            matrices[..., places], boxes[..., places] = np.eye(3, 4)[..., None], [(low + high) / 2, (high - low) / 2]

    def _shape(self, rows: Array, linear: Array, local_half: Array) -> None:
        # Unit axes even under a zero scale, and a box that holds the shape even where parents have sheared it.
        rotations, stretch = split(linear)
        axes, half = rotations.transpose(1, 0, 2), (np.abs(stretch) * local_half).sum(1)
        kind, span, (x, y, z) = self.kind[rows], rows_of_sorted(rows), half
        middling, longest = np.maximum(np.minimum(x, y), np.minimum(np.maximum(x, y), z)), half.max(0)
        girth = np.maximum(np.minimum((x + z) / 2, y), _LEAST_RADIUS)
        radius = longest * (kind == SPHERE) + middling * (kind == CAPSULE) + girth * (kind == CHARACTER)
        half = np.maximum(half - radius, 0)
        half[::2] *= kind != CHARACTER
        self.axes[..., span], self.half[:, span], self.radius[span] = axes, half, radius
        self._reach[:, span] = (np.abs(axes) * half[:, None]).sum(0) + radius


def colliders_of(world: World) -> Colliders:
    """A world's colliders, as of now."""
    return world.derived(Colliders).update()


def colliders_in_play(world: World) -> Colliders:
    """`colliders_of`, but with bodies left behind while only their own simulation needs them."""
    if not world.having(Body):
        return colliders_of(world)
    colliders = world.derived(Colliders).update(bodies=False)
    return colliders.update() if colliders.watching_bodies else colliders


@only_with(Collider)
def mark_starts(world: World, dt: float) -> None:
    """Note where colliders begin the step, so that all of the way that they then go is checked."""
    colliders_in_play(world).mark_starts()
