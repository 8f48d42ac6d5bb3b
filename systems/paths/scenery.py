"""The colliders that hold still, sorted into plots as they are asked for. A change drops only the plots under it."""

from __future__ import annotations

import zlib

import numpy as np

from tain.components.character import Character
from tain.components.collider import Collider
from tain.components.transform import Parent
from tain.core.arrays import widened
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.collision.broad import overlapping_pairs
from tain.systems.collision.colliders import Colliders, colliders_of
from tain.systems.paths.gait import TILE, Gait
from tain.systems.paths.solids import EVERY_HEIGHT
from tain.systems.paths.tiles import Place, Tile
from tain.systems.portals.links import Link, portal_links

_MARGIN = 8  # cells around a tile from which a collider can bear on it
_RESTLESS = 2  # steps in a row in which a collider must have moved to count as moving. A door that is flung open is not
_WEIGHTS = np.sqrt(np.arange(2, 17) + np.pi)  # no movement leaves the sum of a shape's numbers by these as it was


class Plot:
    """What stands on one tile.

    Attributes:
        choosy: Whether any of its colliders lets some characters through.
        checksum: The same in any run in which the same things stand there.
        tiles: For each gait and choice of its rows.
    """

    def __init__(self, colliders: Colliders, rows: Array, barred: Array) -> None:
        table = colliders.world.table(Collider)
        self.rows, self.barred = rows, barred
        choices = np.array([table[name][rows] for name in ("only", "passes", "layer")])
        self.choosy = bool(choices[:2].any() or table["ignores"][rows].any())
        numbers = np.concatenate([_shapes(colliders, rows).ravel(), choices.ravel(), barred.ravel()])
        self.checksum = zlib.crc32((numbers.round(6) + 0.0).tobytes())
        self.tiles: dict[tuple[Gait, bytes | None], Tile] = {}


class Scenery:
    """Follows a world's solid colliders and portals.

    Attributes:
        moving: The rows of the colliders that are on the move, and so on no plot.
        changed: Whether a plot may have changed since the reader of this last cleared it.
        surveyed: The gaits whose tiles have been worked out in advance.
    """

    def __init__(self, world: World) -> None:
        self.world, self.colliders = world, colliders_of(world)
        self.links: dict[Entity, Link] = {}
        self.moving: Array = np.zeros(0, int)
        self.changed = True
        self.surveyed: set[Gait] = set()
        self._plots: dict[tuple[float, Place], Plot] = {}
        self._still: Array = np.zeros(0, bool)
        self._unwatched: Array = np.zeros(0, bool)  # rows that may have moved since `note_motion`
        self._boxes: Array = np.zeros((2, 3, 0))  # where the still ones were put on plots
        self._openings: Array = np.zeros((3, 3, 0))
        self._carried: Array = np.zeros(0, int)
        self._family_stamp: object = None

    def update(self, new_step: bool = False) -> Scenery:
        """Catch up with the world. Once in each step, also note in the colliders which of them are moving."""
        world, colliders = self.world, self.colliders.update()
        count, stirred = len(colliders.ids), colliders.unsurveyed
        self._still, self._boxes = widened(self._still, count), widened(self._boxes, count)
        self._unwatched = widened(self._unwatched, count) | stirred
        if new_step:
            self._note_motion()
        solid = colliders.scenery.copy()
        solid[self._carried_rows()] = False
        still = solid & (world.table(Collider)["unrest"][:count] < _RESTLESS)
        self.moving = colliders.in_order(np.flatnonzero(solid & ~still))
        if len(rows := np.flatnonzero((still != self._still) | (still & stirred))):
            self._drop(self._boxes[..., rows[self._still[rows]]])
            self._boxes[..., rows] = colliders.low[:, rows], colliders.high[:, rows]
            self._drop(self._boxes[..., rows[still[rows]]])
        self._still, stirred[:] = still, False
        self._follow_portals()
        return self

    def plot(self, cell: float, place: Place) -> Plot:
        plot = self._plots.get((cell, place))
        if plot is None:
            low, high = plot_boxes(np.array([[cell], [place[0]], [place[1]]]))
            rows = np.array(self.colliders.near(low[:, 0], high[:, 0], self._still), int)
            near = ((self._openings.min(0) <= high) & (self._openings.max(0) >= low)).all(0)
            plot = self._plots[cell, place] = Plot(self.colliders, rows, self._openings[..., near])
        return plot

    def checksum(self, cell: float, places: tuple[Place, ...]) -> int:
        return sum(self.plot(cell, place).checksum for place in places)

    def _note_motion(self) -> None:
        colliders, table = self.colliders, self.world.table(Collider)
        unrest, noted = table["unrest"][: len(colliders.ids)], table["shape_sum"]
        rows = np.flatnonzero((self._unwatched | (unrest > 0)) & colliders.scenery)
        self._unwatched[:] = False
        if len(rows):
            sums = sum(_shapes(colliders, rows)[: len(_WEIGHTS)] * _WEIGHTS[:, None])
            unrest[rows], noted[rows] = np.minimum(unrest[rows] + 1, _RESTLESS) * (sums != noted[rows]), sums
            colliders.touch()

    def _carried_rows(self) -> Array:
        """What hangs from a character, such as its shield, goes with it and is no scenery."""
        world = self.world
        stamp = world.stamp(Parent), world.member_stamp(Character)
        if stamp != self._family_stamp:
            family = world.family(map(Entity, world.having(Character)))
            self._family_stamp, self._carried = stamp, np.array([world.record(each).row for each in family], int)
        return self._carried

    def _follow_portals(self) -> None:
        """An open portal is barred, so that no way goes through one by accident."""
        links = portal_links(self.world)
        if links != self.links:
            for link in {*links.values()} ^ {*self.links.values()}:
                self._drop(np.array(link.bounds)[..., None])
            self.links = links
            self._openings = np.concatenate([self._openings[..., :0], *map(_opening, links.values())], 2)

    def _drop(self, boxes: Array) -> None:
        self.changed |= bool(boxes.size)
        if boxes.size and self._plots:
            keys = list(self._plots)
            low, high = plot_boxes(np.array([(cell, *place) for cell, place in keys]).T)
            for number in set(overlapping_pairs(low, high, *boxes)[0].tolist()):
                for tile in self._plots.pop(keys[number]).tiles.values():
                    tile.release()


def plot_boxes(plots: Array) -> tuple[Array, Array]:
    """The corners of all that can bear on some tiles, each of which is given as its cell, x and z."""
    cell, x, z = plots
    corner, reach = np.array([x, 0 * x, z]) * TILE * cell, np.array([cell, 0 * x + EVERY_HEIGHT, cell])
    return corner - _MARGIN * reach, corner + (TILE + _MARGIN) * reach


def _shapes(colliders: Colliders, rows: Array) -> Array:
    axes, rounding = colliders.axes.take(rows, 2).reshape(9, len(rows)), [colliders.radius[rows], colliders.kind[rows]]
    return np.concatenate([colliders.center.take(rows, 1), axes, colliders.half.take(rows, 1), rounding])


def _opening(link: Link) -> Array:
    corners = link.geometry.vertices[link.geometry.triangles] @ link.placement[:3, :3].T + link.placement[:3, 3]
    return np.asarray(corners.transpose(1, 2, 0))
