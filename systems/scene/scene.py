"""What there is to draw, as arrays that follow a world and change only where it did."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import count
from random import Random
from typing import Any

import numpy as np

from tain.assets.cache import Reloads
from tain.components.reflection import Reflective
from tain.components.refraction import Glass, Water
from tain.components.transform import Transform
from tain.core.arrays import widened
from tain.core.columns import Rows, picked, rows_of
from tain.core.entity import Entity, EntityLike
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.scene.apertures import Aperture, MarkedApertures
from tain.systems.scene.batches import Batch
from tain.systems.scene.cuts import Cut, Twins, carried, cutter_of, twin_name
from tain.systems.scene.deformers import Deformers
from tain.systems.scene.instances import Instances
from tain.systems.scene.looks import Looks, Restyling
from tain.systems.scene.materials import assets_of, mentions
from tain.systems.scene.placed import Origin as Origin
from tain.systems.scene.placed import Placed
from tain.systems.scene.refractors import Refractor, find_refractors
from tain.systems.scene.texels import Texels
from tain.systems.spatial.transforms import Placements, Poses

_FACTORS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)
_SHIFT = np.uint64(31)
_clock = count(1)
_marks = Random(0)  # what changes in a frame gets that frame's mark: a large odd number, unlike any other
# From a box to its least corner, and to the opposite of its greatest.
_TO_CORNERS = np.block([[sign * np.eye(3), np.zeros((3, 1)), -np.eye(3)] for sign in (1, -1)])


class Scene:
    """A world's visible meshes as instances, in batches. Neighbouring instances form clusters, which views cull.

    Arrays with an entry for each instance are changed in place, and have unused entries between the batches. A large
    batch may have holes as well, whose matrices are zero.

    Attributes:
        batches: In the order of drawing. A new list whenever that changes, but not when only their counts do.
        solos: The batch of each entity that has one of its own; `solo_alphas` has the alpha mode of its material.
        refractors: The numbers of the glass and water among those.
        rows: Each instance's row in the world, or -1 if it is unused.
        boxes, local_centres, local_halves, material_texels: See `Placed`.
        clusters: The box of each cluster, batch after batch. A new array whenever anything has changed.
        draw_lists: What views have worked out to draw since the clusters were last numbered.
        centre, radius: A sphere around all of them. `reach` is a power of two above its diameter.
        version: Goes up whenever anything has changed.
    """

    def __init__(self) -> None:
        self.transforms = Placements()
        self.batches: list[Batch] = []
        self.solos: dict[Entity, Batch] = {}
        self.solo_alphas: dict[Entity, str] = {}
        self.refractors: dict[Entity | None, Refractor] = {}
        self._refractors_stamp: object = None
        self.aperture_kinds: tuple[type, ...] = ()
        self.centre, self.radius = [0.0, 0.0, 0.0], 0.0
        self.version = 0
        self._reloads = Reloads()
        self._cuts: Mapping[Entity, Cut] = {}
        self._twins = Twins()
        self._made_for: object = None
        self._time = 0.0
        self._tokens: Array | None = None
        self._places: tuple[Array, Array] | None = None  # where each cluster's mark is, and a factor for it
        self._apertures: dict[tuple[type, bool], MarkedApertures] = {}

    def update(
        self, world: World, poses: Poses | None, aperture_kinds: tuple[type, ...], hides: Sequence[int | None]
    ) -> None:
        """Catch up with a world, drawn at `poses` if they are given.

        Meshes with a component of `aperture_kinds` get apertures. `hides` has what each camera does not see directly.
        """
        made_for = (aperture_kinds, self._reloads.count())
        anew = made_for != self._made_for or len(world.table(Transform).present) < len(self.hidden)
        self._made_for = None  # so that after an error it starts again, and meets the error again
        if anew:
            self.aperture_kinds, self._apertures = aperture_kinds, {}
            self.transforms, self._looks = Placements(), Looks(aperture_kinds)
            self._row_marks: Array = np.zeros(0, np.uint64)
        moved = self.transforms.update(world, poses)
        cuts = cutter_of(world).cuts(world, self.transforms.matrices)
        recut, self._cuts = cuts != self._cuts, cuts
        restyling = self._looks.follow(world, hides, self.transforms, moved, frozenset(cuts))
        self.hidden: Array = self._looks.hidden
        restyling = self._follow_refractors(world, restyling, anew)
        differs = anew or recut or restyling or moved is not None
        if differs or self._deformers.outdated(world) or self.morphs.differ(world):
            self._follow(world, moved, restyling, anew)
        if self._time != (time := world.time):
            self._time, self.version = time, next(_clock) if self._has_animated else self.version
        self._made_for = made_for

    def matrices_of(self, instances: Rows) -> Array:
        """The world matrices that some instances are drawn with, at full precision, shaped (3, 4, instances)."""
        return self._placed.matrices_of(instances, self.transforms.matrices)

    def matrix_in(self, solo: Batch) -> Array:
        """The 3x4 world matrix that a batch of one is drawn with."""
        matrix = self.transforms.matrices[..., self.rows.item(solo.first)].copy()
        return matrix if solo.carried_by is None else carried(solo.carried_by, matrix)

    def solos_of(self, entity: Entity) -> dict[Entity, Batch]:
        """An entity's own batch if it has one, and its twin if it is cut, by their keys in `solos`."""
        return {name: self.solos[name] for name in (entity, twin_name(entity)) if name in self.solos}

    def placements_from(self, origin: Origin) -> Texels:
        """Each instance's world matrix as twelve floats, then the joints of skinned ones, measured from an origin."""
        return self._placed.placements_from(origin, self.transforms.matrices)

    def apertures(self, world: World, kind: type, both_sides: bool = False) -> list[Aperture]:
        """The flat faces of the visible meshes with a component of this type: the same list while none changes.

        The back of a face counts if its material is double-sided, or with `both_sides`.
        """
        if kind not in self.aperture_kinds and world.having(kind):
            raise ValueError(f"{kind.__name__} has no apertures until add_subview_source(world, {kind.__name__}, ...)")
        if (kind, both_sides) not in self._apertures:
            self._apertures[kind, both_sides] = MarkedApertures(kind, both_sides)
        apertures = self._apertures[kind, both_sides]
        if apertures.version != self.version:
            apertures.follow(world, self._row_marks, self.transforms.matrices, self.hidden)
            apertures.version = self.version
        return apertures.current

    def matrix_of(self, world: World, entity: EntityLike) -> Array:
        """An entity's 4x4 world matrix as it is drawn, which in a window lies between two steps."""
        matrix = np.eye(4)
        matrix[:3] = self.transforms.matrices[..., world.record(entity).row]
        return matrix

    def cluster_of(self, batch: Batch) -> int:
        """A batch's first cluster."""
        return int(self.batch_starts[batch.number])

    def is_convex(self, cluster: int) -> bool:
        """Whether a cluster is one thing, on which no shadow of its own can be seen."""
        batch = self.batches[self.cluster_batch[cluster]]
        geometry, alone = batch.geometry, self.cluster_ends[cluster] - self.cluster_starts[cluster] == 1
        seen_from_inside = batch.material.two_sided and len(geometry.triangles) > 2
        return bool(alone) and not (batch.skinned or seen_from_inside) and geometry.convex

    @property
    def tokens(self) -> Array:
        """For each cluster, a large number that is another whenever what it shows has changed.

        A cluster of one thing keeps its token when it is renumbered.
        """
        if self._tokens is None:
            alone = self._instances.step == 1
            if self._places is None:
                places = self.rows[self.cluster_starts] if alone else self.cluster_starts
                self._places = places, _scrambled((places + 1).astype(np.uint64))
            places, factors = self._places
            self._tokens = (self._row_marks if alone else self._cluster_marks)[places] * factors
        return self._tokens

    def signatures(self, seen: Array) -> list[tuple[int, float | None]]:
        """For each mask of clusters, a value that differs whenever one of those has changed, come or gone."""
        sums = seen.dot(self.tokens).tolist()
        animated = seen.dot(self._animated[self.cluster_batch]).tolist() if self._has_animated else [False] * len(sums)
        return [(total, self._time if moves else None) for total, moves in zip(sums, animated, strict=True)]

    def _follow_refractors(self, world: World, restyling: Restyling | None, anew: bool) -> Restyling | None:
        """Glass and water whose numbers have changed count as restyled, so that shadows and probes follow them."""
        stamp = world.stamp(Glass, Water)
        if stamp == self._refractors_stamp and not anew:
            return restyling
        found, known, self._refractors_stamp = find_refractors(world), self.refractors, stamp
        self.refractors = {name: each for entity, each in found.items() for name in (entity, twin_name(entity))}
        rows = np.array([world.record(entity).row for entity, each in found.items() if known.get(entity) != each], int)
        if not len(rows):
            return restyling
        changed, regrouped = restyling or (rows, rows[:0])
        return Restyling(np.union1d(changed, rows), regrouped)

    def _follow(self, world: World, moved: Array | None, restyling: Restyling | None, anew: bool) -> None:
        mark = _marks.getrandbits(64) | 1
        self._row_marks = widened(self._row_marks, len(self.hidden))
        stale, regrouped = self._renumber(world, restyling, anew)
        for twin, row in self._instances.twins.items():
            stale[twin.first], self._row_marks[row] = True, mark
        if restyling:
            self._row_marks[restyling.changed] = mark
        if restyling or self._instances.twins:
            self._placed.dress(stale[:-1], self._looks)
        if regrouped is None or any(batch.deforms for batch in regrouped) or self._deformers.outdated(world):
            self._deformers: Deformers = Deformers(world, self.rows, self.batches, self._placed)
            self.morphs = self._deformers.morphs
        if moved is not None:
            rows = self.transforms.moved_rows
            self._row_marks[rows], stale[self._instances.numbers[rows]] = mark, True
        if (reshaped := self._deformers.follow(world, moved, stale, self.transforms.matrices)) is not None:
            self._row_marks[self.rows[reshaped]] = mark
        instances = rows_of(stale[:-1])
        if regrouped is None or not isinstance(instances, slice) or instances.stop:
            self._placed.place(instances, self.transforms.matrices)
            self._deformers.box_skins()
            self._bound(instances, mark)
            self.version = next(_clock)

    def _renumber(self, world: World, restyling: Restyling | None, anew: bool) -> tuple[Array, list[Batch] | None]:
        """Returns which instances are stale, with a spare entry for -1, and which batches changed: None for all."""
        regrouped: list[Batch] | None = None
        if not anew:
            stale, instances = np.zeros(len(self.rows) + 1, bool), self._instances
            instances.numbers = widened(instances.numbers, len(self.hidden), -1)
            regrouped = instances.regroup(restyling.regrouped, stale) if restyling and len(restyling.regrouped) else []
        twins = self._twins_wanted(world) if self._cuts else {}
        if regrouped is not None and twins != instances.twins:
            regrouped += twins.keys() ^ instances.twins.keys()
            regrouped = regrouped if instances.set_twins(twins, stale) else None
        if regrouped is None:
            self._lay_out(twins)
            stale = np.append(self.rows >= 0, False)
        elif restyling:
            stale[self._instances.numbers[restyling.changed]] = True
        if self._instances.batches is not self.batches:
            self._list_batches(world)
        if regrouped != []:
            self._list_clusters(self.batches if regrouped is None else regrouped)
        return stale, regrouped

    def _twins_wanted(self, world: World) -> dict[Batch, int]:
        """A twin for each mesh that is cut, with its row."""
        looks, rows = self._looks, {world.record(entity).row: cut for entity, cut in self._cuts.items()}
        batches = {looks.batches[looks.codes[row]]: row for row in rows if looks.codes[row]}
        twins = self._twins.follow({batch: rows[row] for batch, row in batches.items()})
        return {twin: batches[batch] for batch, twin in twins.items()}

    def _lay_out(self, twins: dict[Batch, int]) -> None:
        self._instances = Instances(self._looks, len(twins))
        self.rows = self._instances.rows
        self._instances.set_twins(twins, np.zeros(len(self.rows), bool))
        placed = self._placed = Placed(self._instances)
        self.boxes, self.local_centres, self.local_halves = placed.boxes, placed.local_centres, placed.local_halves
        self.material_texels = placed.materials
        self._cluster_boxes = self.boxes.copy() if self._instances.step > 1 else self.boxes  # by their first instances
        self._cluster_marks = np.zeros(len(self.rows), np.uint64)

    def _list_batches(self, world: World) -> None:
        batches = self.batches = self._instances.batches
        materials = {batch.material for batch in batches}
        self.solos = {batch.entity: batch for batch in batches if batch.entity is not None}
        self.solo_alphas = {entity: batch.material.alpha for entity, batch in self.solos.items()}
        self.has_metal = any(material.metal for material in materials)
        self.has_emissive = any(material.emissive for material in materials)
        self.has_translucent = any(material.alpha == "blend" for material in materials)
        self.has_translucent_casters = any(each.alpha == "blend" and each.casts_shadow for each in materials)
        clear = [batch for entity, batch in self.solos.items() if entity in self.refractors]
        self.has_translucent_casters |= any(batch.material.casts_shadow for batch in clear)
        self.has_chrome = not all(world.having(kind).isdisjoint(self.solos) for kind in (Reflective, Glass))
        for material in materials:
            self._reloads.watch(assets_of(material.maps, material.shader))
        animated = {material for material in materials if mentions(material.shader, "time")}
        self._has_animated, self._animated = bool(animated), np.array([each.material in animated for each in batches])
        self._casts = np.array([batch.material.casts_shadow for batch in batches], bool)
        self._regions = np.array([(batch.first, batch.count) for batch in batches], int).reshape(-1, 2).T
        self._placed.settle(batches)

    def _list_clusters(self, recounted: list[Batch]) -> None:
        step, (firsts, counts) = self._instances.step, self._regions
        for batch in recounted:
            if batch.room:
                counts[batch.number] = batch.count
        sizes = (counts + (step - 1)) // step
        self.batch_ends = sizes.cumsum()
        self.batch_starts = self.batch_ends - sizes
        self.cluster_batch = owners = np.arange(len(sizes)).repeat(sizes)
        self.cluster_starts = (firsts - self.batch_starts * step)[owners] + np.arange(len(owners)) * step
        self.cluster_ends = np.minimum(self.cluster_starts + step, (firsts + counts)[owners])
        self.casters, self._places = self._casts[owners], None
        self.draw_lists: dict[object, Any] = {}

    def _bound(self, stale: Rows, mark: int) -> None:
        """Work out the boxes of the clusters that hold these instances, and the sphere around all."""
        if self._instances.step > 1 and len(clusters := self._clusters_with(stale)):
            self._bound_clusters(self.cluster_starts[clusters], self.cluster_ends[clusters], mark)
        self.clusters: Array = self._cluster_boxes.take(self.cluster_starts, 1)
        self._tokens = None
        if self.batches:
            x, y, z, less_x, less_y, less_z = np.minimum.reduce(_TO_CORNERS.dot(self.clusters), 1).tolist()
            self.centre = [(x - less_x) / 2, (y - less_y) / 2, (z - less_z) / 2]
            self.radius = math.hypot(x + less_x, y + less_y, z + less_z) / 2
        self.reach = 2.0 ** int(2 * self.radius).bit_length()

    def _clusters_with(self, instances: Rows) -> Array:
        """The clusters that have, or have room for, any of these instances."""
        leaders, starts = self._instances.leaders, self.cluster_starts
        if isinstance(instances, slice) and instances.stop:
            among: Array = (starts >= leaders.item(instances.start)) & (starts < instances.stop)
        else:
            led = np.zeros(len(self.rows), bool)
            led[leaders[instances]] = True
            among = led[starts]
        return among.nonzero()[0]

    def _bound_clusters(self, starts: Array, ends: Array, mark: int) -> None:
        counts = ends - starts
        places = counts.cumsum() - counts
        shifts = starts - places
        apart = np.count_nonzero(shifts - shifts[0])
        members = shifts.repeat(counts) + np.arange(places[-1] + counts[-1]) if apart else slice(starts[0], ends[-1])
        boxes = picked(self.boxes, members)
        low = np.minimum.reduceat(boxes[:3] - boxes[4:], places, 1)
        high = np.maximum.reduceat(boxes[:3] + boxes[4:], places, 1)
        self._cluster_boxes[:3, starts], self._cluster_boxes[4:, starts] = (low + high) / 2, (high - low) / 2
        self._cluster_marks[starts] = mark


def _scrambled(numbers: Array) -> Array:
    """Numbers so unlike each other that sums of different ones do not agree."""
    for factor in _FACTORS:
        numbers *= factor
        numbers ^= numbers >> _SHIFT
    return numbers
