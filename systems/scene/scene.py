"""What there is to draw, as arrays that follow a world and change only where it did."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import count

import numpy as np

from tain.assets.cache import Reloads
from tain.components.mesh import Morph, Skin
from tain.components.reflection import Reflective
from tain.components.transform import Parent, Transform
from tain.core.columns import Rows, chunks, picked, rows_of
from tain.core.entity import Entity, EntityLike
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.scene.apertures import Aperture, Apertures
from tain.systems.scene.batches import Batch
from tain.systems.scene.instances import Instances
from tain.systems.scene.looks import Looks, Restyling
from tain.systems.scene.materials import assets_of, mentions
from tain.systems.scene.morphs import Morphs
from tain.systems.scene.skins import Skins
from tain.systems.scene.texels import Texels
from tain.systems.spatial.transforms import Placements, Poses, widened

Origin = tuple[float, ...]  # the point of the world that the device, which has only 32 bits, measures from

_ZERO: Origin = (0.0, 0.0, 0.0)
_CHUNK = 4096  # instances
_clock = count(1)


class Scene:
    """A world's visible meshes as instances, in batches. Neighbouring instances form clusters, which views cull.

    Arrays with an entry for each instance are changed in place, and have unused entries between the batches. A large
    batch may have holes as well, whose matrices are zero.

    Attributes:
        batches: In the order of drawing. A new list whenever that changes, but not when only their counts do.
        solos: The batch of each entity that has one of its own; `solo_alphas` has the alpha mode of its material.
        rows: Each instance's row in the world, or -1 if it is unused.
        material_texels: Each instance's material, as four texels.
        matrices: The instances' world matrices at full precision, shaped (3, 4, instances).
        boxes: Each instance's world box, in seven lines: its centre, ones, and its half-size.
        clusters: The same for each cluster, batch after batch. A new array whenever anything has changed.
        tokens: For each cluster, a large number that is another whenever what it shows has changed.
        centre, radius: A sphere around all of them. `reach` is a power of two above its diameter.
        version: Goes up whenever anything has changed.
    """

    def __init__(self) -> None:
        self.transforms = Placements()
        self.batches: list[Batch] = []
        self.solos: dict[Entity, Batch] = {}
        self.solo_alphas: dict[Entity, str] = {}
        self.aperture_kinds: tuple[type, ...] = ()
        self.centre, self.radius = [0.0, 0.0, 0.0], 0.0
        self.version = 0
        self._reloads = Reloads()
        self._made_for: object = None
        self._time = 0.0
        self._tokens: Array | None = None
        self._apertures: dict[tuple[type, bool], tuple[int, Apertures]] = {}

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
            self._row_versions: Array = np.zeros(0, np.uint64)
        moved = self.transforms.update(world, poses)
        restyling = self._looks.follow(world, hides, self.transforms, moved)
        self.hidden: Array = self._looks.hidden
        if anew or restyling or moved is not None or self._deformers_differ(world) or self.morphs.differ(world):
            self._follow(world, moved, restyling, anew)
        if self._time != (time := world.time):
            self._time, self.version = time, next(_clock) if self._has_animated else self.version
        self._made_for = made_for

    @property
    def placements(self) -> Array:
        """Each instance's world matrix as twelve floats, then the joints of skinned ones. See `Texels.array`."""
        return self._placements[_ZERO].array

    @property
    def materials(self) -> Array:
        """The array of `material_texels`."""
        return self.material_texels.array

    def placements_from(self, origin: Origin) -> Texels:
        """`placements` as measured from an origin, which is taken off before they are rounded to 32 bits."""
        if origin not in self._placements:
            shifted = self.placements.copy()
            shifted[:, 3::4] = np.concatenate([self.matrices[:, 3].T, self._joints[..., 3]]) - origin
            self._placements[origin] = Texels(shifted)
        self._origins.add(origin)
        return self._placements[origin]

    def apertures(self, world: World, kind: type, both_sides: bool = False) -> list[Aperture]:
        """The flat faces of the visible meshes with a component of this type: the same list while none changes.

        The back of a face counts if its material is double-sided, or with `both_sides`.
        """
        if kind not in self.aperture_kinds and world.having(kind):
            raise ValueError(f"{kind.__name__} has no apertures until add_subview_source(world, {kind.__name__}, ...)")
        version, apertures = self._apertures.get((kind, both_sides)) or (None, Apertures(kind, both_sides))
        if version != self.version:
            apertures.update(world, self.transforms.matrices, self.hidden)
            self._apertures[kind, both_sides] = self.version, apertures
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

    def per_cluster(self, per_batch: Sequence[bool]) -> Array:
        """A mask over batches as one over clusters."""
        return np.array(per_batch, bool)[self.cluster_batch]

    @property
    def tokens(self) -> Array:
        """See the class. A cluster of one thing keeps its token when it is renumbered."""
        if self._tokens is None:
            alone = self._instances.step == 1
            places = self.rows[self.cluster_starts] if alone else self.cluster_starts
            versions = (self._row_versions if alone else self._cluster_versions)[places]
            self._tokens = _scrambled(places.astype(np.uint64) + (versions << np.uint64(32)))
        return self._tokens

    def signature(self, seen: Array) -> tuple[int, float | None]:
        """A value that differs whenever one of these clusters has changed, come or gone."""
        animated = self._has_animated and (self._animated[self.cluster_batch] & seen).any()
        return self.tokens.dot(seen).item(), self._time if animated else None

    def _follow(self, world: World, moved: Array | None, restyling: Restyling | None, anew: bool) -> None:
        version = next(_clock)
        self._row_versions = widened(self._row_versions, len(self.hidden))
        if restyling:
            self._row_versions[restyling.changed] = version
        stale, regrouped = self._renumber(world, restyling, anew)
        if restyling or regrouped is None:
            self._dress(stale)
        if regrouped is None or any(batch.deforms for batch in regrouped) or self._deformers_differ(world):
            self._find_deformers(world, stale, version)
        if moved is not None:
            rows = rows_of(moved)
            self._row_versions[rows], stale[self._instances.numbers[rows]] = version, True
        self._deform(world, moved, stale, version)
        if regrouped is None or stale[:-1].any():
            self._place(stale[:-1])
            self._bound(stale[:-1], version)
            self.version = version

    def _renumber(self, world: World, restyling: Restyling | None, anew: bool) -> tuple[Array, list[Batch] | None]:
        """Returns which instances are stale, with a spare entry for -1, and which batches changed: None for all."""
        regrouped: list[Batch] | None = None
        if not anew:
            stale, instances = np.zeros(len(self.rows) + 1, bool), self._instances
            instances.numbers = widened(instances.numbers, len(self.hidden), -1)
            regrouped = instances.regroup(restyling.regrouped, stale) if restyling and len(restyling.regrouped) else []
        if regrouped is None:
            self._lay_out()
            stale = np.append(self.rows >= 0, False)
        elif restyling:
            stale[self._instances.numbers[restyling.changed]] = True
        if self._instances.batches is not self.batches:
            self._list_batches(world)
        if regrouped != []:
            self._list_clusters(self.batches if regrouped is None else regrouped)
        return stale, regrouped

    def _lay_out(self) -> None:
        self._instances = Instances(self._looks)
        self.rows = self._instances.rows
        capacity = len(self.rows)
        self.matrices, self._stretches = np.zeros((3, 4, capacity)), np.zeros((4, capacity))
        self.local_centres, self.local_halves = np.zeros((4, capacity)), np.zeros((3, capacity))
        self.boxes = np.zeros((7, capacity))
        self.local_centres[3] = self.boxes[3] = 1
        self._cluster_boxes = self.boxes.copy() if self._instances.step > 1 else self.boxes  # by their first instances
        self._cluster_versions = np.zeros(capacity, np.uint64)
        self.material_texels = Texels(np.zeros((capacity, 16), np.float32))
        self._placements = {_ZERO: Texels(np.zeros((capacity, 12), np.float32))}
        self._origins = {_ZERO}
        self._joints: Array = np.zeros((0, 3, 4))
        self._settled: dict[Batch, tuple[int, int]] = {}

    def _list_batches(self, world: World) -> None:
        batches = self.batches = self._instances.batches
        materials = {batch.material for batch in batches}
        self.solos = {batch.entity: batch for batch in batches if batch.entity is not None}
        self.solo_alphas = {entity: batch.material.alpha for entity, batch in self.solos.items()}
        self.has_metal = any(material.metal for material in materials)
        self.has_emissive = any(material.emissive for material in materials)
        self.has_translucent = any(material.alpha == "blend" for material in materials)
        self.has_translucent_casters = any(each.alpha == "blend" and each.casts_shadow for each in materials)
        self.has_chrome = not world.having(Reflective).isdisjoint(self.solos)
        for material in materials:
            self._reloads.watch(assets_of(material.maps, material.shader))
        animated = {material for material in materials if mentions(material.shader, "time")}
        self._has_animated, self._animated = bool(animated), np.array([each.material in animated for each in batches])
        self._casts = np.array([batch.material.casts_shadow for batch in batches], bool)
        self._regions = np.array([(batch.first, batch.count) for batch in batches], int).reshape(-1, 2).T
        settled, self._settled = self._settled, {batch: (batch.first, batch.room) for batch in batches}
        for batch, (first, room) in self._settled.items() - settled.items():
            low, high = batch.geometry.bounds.astype(float)[..., None]
            self.local_centres[:3, first : first + room] = (low + high) / 2
            self.local_halves[:, first : first + room] = (high - low) / 2

    def _list_clusters(self, recounted: list[Batch]) -> None:
        step, (firsts, counts) = self._instances.step, self._regions
        for batch in recounted:
            if batch.room:
                counts[batch.number] = batch.count
        sizes = (counts + (step - 1)) // step
        self.batch_starts = sizes.cumsum() - sizes
        self.cluster_batch = owners = np.arange(len(sizes)).repeat(sizes)
        self.cluster_starts = (firsts - self.batch_starts * step)[owners] + np.arange(len(owners)) * step
        self.cluster_ends = np.minimum(self.cluster_starts + step, (firsts + counts)[owners])
        self.casters = self._casts[owners]

    def _dress(self, stale: Array) -> None:
        """Give instances the shapes and materials of their rows."""
        instances = rows_of(stale[:-1])
        rows = self.rows[instances]
        self._stretches[:3, instances], self._stretches[3, instances] = self._looks.shapes[:3].take(rows, 1), 1
        self._stretches[:, instances] *= rows >= 0
        self.material_texels.write(instances, self._looks.texels.take(rows, 1).T, slice(12))

    def _deformers(self, world: World) -> object:
        parents = bool(world.having(Morph)) and world.stamp(Parent)  # a mesh may follow its parent's weights
        joints = self._skins and world.row_entities.take(self._skins.rows, mode="clip").tobytes()
        return world.stamp(Skin), world.member_stamp(Morph), parents, joints

    def _deformers_differ(self, world: World) -> bool:
        return self._has_deformers and self._deformers(world) != self._deformed_by

    def _find_deformers(self, world: World, stale: Array, version: int) -> None:
        batches = [batch for batch in self.batches if batch.deforms]
        self._has_deformers, self.morphs = bool(batches), Morphs(world, self.rows, batches)
        self._skins = Skins(world, self.rows, batches) if any(batch.skinned for batch in batches) else None
        self._deformed_by = self._deformers(world)
        joints = len(self._skins.rows) if self._skins else 0
        if joints != len(self._joints):
            placements = np.concatenate([self.placements[: len(self.rows)], np.zeros((joints, 12), np.float32)])
            self._placements, self._joints = {_ZERO: Texels(placements)}, np.zeros((joints, 3, 4))
        if self._skins:
            self.material_texels.write(self._skins.instances, len(self.rows) + self._skins.starts, 15)
        if len(self.morphs.instances):
            self.material_texels.write(self.morphs.instances, self.morphs.starts, 14)
        for batch in batches:
            stale[batch.first : batch.first + batch.count] = True
            self._row_versions[self.rows[batch.first : batch.first + batch.count]] = version

    def _deform(self, world: World, moved: Array | None, stale: Array, version: int) -> None:
        """Follow morph weights and joints."""
        if not self._has_deformers:
            return
        morphs, skins = self.morphs, self._skins
        reshaped = morphs.follow(world)
        if skins and moved is not None:
            reshaped = np.append(reshaped, skins.instances[np.logical_or.reduceat(moved[skins.rows], skins.starts)])
        stale[reshaped], self._row_versions[self.rows[reshaped]] = True, version
        if stale[morphs.instances].any():
            low, high = (morphs.bounds + morphs.reach).transpose(0, 2, 1)
            self.local_centres[:3, morphs.instances] = (low + high) / 2
            self.local_halves[:, morphs.instances] = (high - low) / 2
        if skins and stale[skins.instances].any():
            self._joints, *self._skin_boxes = skins.pose(self.transforms.matrices, morphs.slack(skins.instances))
            self._write_placements(slice(len(self.rows), None), self._joints.transpose(1, 2, 0))

    def _place(self, stale: Array) -> None:
        """Work out the matrices and boxes of some instances."""
        instances = rows_of(stale)
        if not isinstance(instances, slice) and not self._instances.holes:
            first, end = instances.item(0), instances.item(-1) + 1
            instances = slice(first, end) if end - first < 64 + 2 * len(instances) else instances
        for chunk in chunks(instances, _CHUNK):
            self._place_chunk(chunk)
        if self._skins:
            self.boxes[:3, self._skins.instances], self.boxes[4:, self._skins.instances] = self._skin_boxes
        if len(self._placements) > len(self._origins):
            self._placements = {origin: each for origin, each in self._placements.items() if origin in self._origins}
        self._origins = {_ZERO}

    def _place_chunk(self, instances: Rows) -> None:
        rows = self.rows[instances]
        matrices = self.transforms.matrices.take(rows, 2)
        matrices *= picked(self._stretches, instances)
        self.matrices[..., instances] = matrices
        self._write_placements(instances, matrices)
        if self._instances.holes:  # which keep the boxes that they had, somewhere among their neighbours
            instances = np.arange(len(self.rows))[instances] if isinstance(instances, slice) else instances
            instances, matrices = instances[rows >= 0], matrices[..., rows >= 0]
        self.boxes[:3, instances] = np.einsum("ijn,jn->in", matrices, picked(self.local_centres, instances))
        np.abs(matrices, matrices)
        self.boxes[4:, instances] = np.einsum("ijn,jn->in", matrices[:, :3], picked(self.local_halves, instances))

    def _write_placements(self, instances: Rows, matrices: Array) -> None:
        for origin, texels in self._placements.items():
            texels.write(instances, matrices.reshape(12, -1).T)
            if origin is not _ZERO:
                texels.write(instances, matrices[:, 3].T - origin, slice(3, None, 4))

    def _bound(self, stale: Array, version: int) -> None:
        """Work out the boxes of the clusters that hold stale instances, and the sphere around all."""
        if self._instances.step > 1:
            led = np.zeros(len(stale), bool)
            led[self._instances.leaders[rows_of(stale)]] = True
            if len(clusters := led[self.cluster_starts].nonzero()[0]):
                self._bound_clusters(self.cluster_starts[clusters], self.cluster_ends[clusters], version)
        self.clusters: Array = self._cluster_boxes.take(self.cluster_starts, 1)
        self._tokens = None
        if self.batches:
            centres, halves = self.clusters[:3], self.clusters[4:]
            least = np.minimum.reduce(centres - halves, 1).tolist()
            most = np.maximum.reduce(centres + halves, 1).tolist()
            self.centre = [(low + high) / 2 for low, high in zip(least, most, strict=True)]
            self.radius = math.dist(least, most) / 2
        self.reach = 2.0 ** int(2 * self.radius).bit_length()

    def _bound_clusters(self, starts: Array, ends: Array, version: int) -> None:
        counts = ends - starts
        places = counts.cumsum() - counts
        shifts = starts - places
        together = shifts.min() == shifts.max()
        members = slice(starts[0], ends[-1]) if together else shifts.repeat(counts) + np.arange(counts.sum())
        boxes = picked(self.boxes, members)
        low = np.minimum.reduceat(boxes[:3] - boxes[4:], places, 1)
        high = np.maximum.reduceat(boxes[:3] + boxes[4:], places, 1)
        self._cluster_boxes[:3, starts], self._cluster_boxes[4:, starts] = (low + high) / 2, (high - low) / 2
        self._cluster_versions[starts] = version


def _scrambled(numbers: Array) -> Array:
    """Numbers so unlike each other that sums of different ones do not agree."""
    for factor in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93):
        numbers = numbers * np.uint64(factor)
        numbers ^= numbers >> np.uint64(31)
    return numbers
