"""What there is to draw, as arrays that follow a world and change only where it did."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import count

import numpy as np

from tain.assets.cache import Reloads
from tain.components.material import Material
from tain.components.mesh import Mesh, Morph, Skin
from tain.components.reflection import Mirror, Reflective
from tain.components.transform import Hidden, Parent
from tain.core.columns import Rows
from tain.core.entity import Entity, EntityLike
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.scene.apertures import Aperture, Apertures
from tain.systems.scene.batches import SOLO, STRETCH, Batch, batch_keys, material_texels, sort_into_batches
from tain.systems.scene.materials import assets_of, mentions
from tain.systems.scene.morphs import Morphs
from tain.systems.scene.skins import Skins
from tain.systems.spatial.transforms import Placements, hidden_rows

Origin = tuple[float, ...]  # the point of the world that the device, which has only 32 bits, measures from

_CLUSTERS = 256  # about how many groups of instances are culled one by one
_clock = count(1)


class Scene:
    """A world's visible meshes as instances, in batches. Neighbouring instances form clusters, which views cull.

    Attributes:
        batches: A new list whenever the grouping changes.
        solos: The batch of each entity that has one of its own; `solo_alphas` has the alpha mode of its material.
        placements: Each instance's world matrix as twelve floats, then the joints of skinned ones. A new array
            whenever any has moved.
        materials: Each instance's material. A new array whenever any has changed.
        matrices: The instances' world matrices at full precision, shaped (3, 4, instances).
        boxes: Each instance's world box, in seven lines: its centre, ones, and its half-size.
        clusters: The same for each cluster.
        centre, radius: A sphere around all of them. `reach` is a power of two above its diameter.
        changed: When each cluster last changed; `version` is when anything did.
    """

    def __init__(self) -> None:
        self.transforms = Placements()
        self.batches: list[Batch] = []
        self.solos: dict[Entity, Batch] = {}
        self.solo_alphas: dict[Entity, str] = {}
        self.aperture_kinds: tuple[type, ...] = ()
        self.placements: Array = np.zeros((0, 12), np.float32)
        self.materials: Array = np.zeros((0, 16), np.float32)
        self.centre, self.radius = [0.0, 0.0, 0.0], 0.0
        self.version = 0
        self._shifted: tuple[Array, Origin, Array] | None = None
        self._reloads = Reloads()
        self._stamps: dict[str, object] = {}
        self._ids: Array | None = None
        self._apertures: dict[tuple[type, bool], tuple[int, Apertures]] = {}

    def update(
        self, world: World, poses: Array | None, aperture_kinds: tuple[type, ...], hides: Sequence[int | None]
    ) -> None:
        """Catch up with a world, drawn at `poses` if they are given.

        Meshes with a component of `aperture_kinds` get apertures. `hides` has what each camera does not see directly.
        """
        if aperture_kinds != self.aperture_kinds:
            self.aperture_kinds, self._apertures = aperture_kinds, {}
        moved = self.transforms.update(world, poses)
        values = world.stamp(Mesh, Material, Hidden, Parent, Skin)
        structure = (values, self._members(world), hides, self._reloads.count())
        regrouped = False
        if self._differs("structure", (structure, self.transforms.flips, world.row_count)):
            regrouped = self._regroup(world, hides)
        if len(reshaped := self.morphs.follow(world)):
            moved = np.zeros(world.row_count, bool) if moved is None else moved.copy()
            moved[self.rows[reshaped]] = True
        if regrouped or moved is not None:
            self._place(None if regrouped else moved)
        if self._differs("time", world.time) and self._animated.any():
            self._mark(self._animated)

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

    def _members(self, world: World) -> object:
        """A value that differs whenever an entity has gained or lost a component that decides its batch."""
        return self.aperture_kinds, world.member_stamp(*SOLO, *self.aperture_kinds, Mirror, Morph)

    def _differs(self, what: str, stamp: object) -> bool:
        differs = self._stamps.get(what) != stamp
        self._stamps[what] = stamp
        return differs

    def _regroup(self, world: World, hides: Sequence[int | None]) -> bool:
        """Follow changes to what is drawn and to its materials. Returns whether the batches are new."""
        stamp, self._stamps["structure"] = self._stamps["structure"], None  # so that an error here is met again
        self.hidden = hidden_rows(world)
        rows = np.flatnonzero(world.table(Mesh).present[: world.row_count] & ~self.hidden)
        keys = batch_keys(world, rows, self.transforms.flipped, SOLO + self.aperture_kinds, hides)
        ids = world.row_entities
        parents = bool(world.having(Morph)) and world.stamp(Parent)  # a mesh may follow its parent's weights
        kinds = (world.stamp(Skin), self._members(world), parents, self._reloads.count())
        same = not self._differs("kinds", kinds) and self._ids is not None
        same = same and np.array_equal(rows, self._rows) and np.array_equal(ids[rows], self._ids)  # type: ignore[arg-type]
        same = same and np.array_equal(keys, self._keys)
        if not same:
            self._ids = None
            self._arrange(world, rows, keys)
            self._rows: Array = rows
            self._keys: Array = keys
            self._ids = ids[rows]
        fresh = material_texels(world, self.rows)
        if self._skins:
            fresh[self._skins.instances, 15] = len(self.rows) + self._skins.starts
        fresh[self.morphs.instances, 14] = self.morphs.starts
        restyled = (fresh != self.materials).any(1) if same else None
        if restyled is None or restyled.any():
            self.materials = fresh
            self._mark(None if restyled is None else np.logical_or.reduceat(restyled, self.cluster_starts))
        self._stamps["structure"] = stamp
        return not same

    def _arrange(self, world: World, rows: Array, keys: Array) -> None:
        order, self.batches = sort_into_batches(world, rows, keys, self.aperture_kinds)
        self.rows = rows[order]
        self._stretches = np.vstack([keys[STRETCH, order], np.ones(len(order))])
        batches, total = self.batches, len(self.rows)
        in_order = total and (np.diff(self.rows) == 1).all()
        self._pick: Rows = slice(self.rows[0], self.rows[-1] + 1) if in_order else self.rows
        self.solos = {batch.entity: batch for batch in batches if batch.entity is not None}
        self.solo_alphas = {entity: batch.material.alpha for entity, batch in self.solos.items()}
        self.has_metal = any(batch.material.metal for batch in batches)
        self.has_translucent = any(batch.material.alpha == "blend" for batch in batches)
        self.has_translucent_casters = any(
            batch.material.alpha == "blend" and batch.material.casts_shadow for batch in batches
        )
        self.has_chrome = any(world.has(entity, Reflective) for entity in self.solos)
        self._skins = Skins(world, self.rows, batches) if any(batch.skinned for batch in batches) else None
        for batch in batches:
            self._reloads.watch(assets_of(batch.material.maps, batch.material.shader))
        self.morphs = Morphs(world, self.rows, batches)
        counts = [batch.count for batch in batches]
        bounds = np.array([batch.geometry.bounds for batch in batches]).reshape(-1, 2, 3).repeat(counts, 0).T
        self.local_centres = np.vstack([bounds.mean(1), np.ones(total)])
        self.local_halves = np.ascontiguousarray(bounds[:, 1] - bounds[:, 0]) / 2
        self._unmorphed = bounds[..., self.morphs.instances]
        step = max(total // _CLUSTERS, 1)
        starts = [range(batch.first, batch.first + batch.count, step) for batch in batches]
        self.cluster_starts = np.array([start for each in starts for start in each], int)
        self.cluster_ends = np.append(self.cluster_starts[1:], total)[: len(self.cluster_starts)]
        self.cluster_batch = np.arange(len(batches)).repeat([len(each) for each in starts])
        self.batch_starts = np.flatnonzero(np.diff(self.cluster_batch, prepend=-1))
        self.changed = np.zeros(len(self.cluster_starts), int)
        self._animated = self.per_cluster([mentions(batch.material.shader, "time") for batch in batches])
        self.casters = self.per_cluster([batch.material.casts_shadow for batch in batches])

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

    def _place(self, moved: Array | None) -> None:
        """Follow the rows that moved; None means all."""
        skins, stale = self._skins, None
        if moved is not None:
            instances = moved[self._pick]
            if skins:
                instances = instances.copy()
                instances[skins.instances] |= np.logical_or.reduceat(moved[skins.rows], skins.starts)
            if not instances.any():
                return
            stale = np.logical_or.reduceat(instances, self.cluster_starts)
        every, pick = self.transforms.matrices, self._pick
        matrices = (every[..., pick] if isinstance(pick, slice) else every.take(pick, 2)) * self._stretches
        self.matrices, self._translations = matrices, matrices[:, 3].T
        self.placements = matrices.reshape(12, -1).T.astype(np.float32, order="C")
        slack = self._morph_local_boxes()
        self.boxes = boxes = np.ones((7, len(self.rows)))
        np.einsum("ijn,jn->in", matrices, self.local_centres, out=boxes[:3])
        np.einsum("ijn,jn->in", np.abs(matrices[:, :3]), self.local_halves, out=boxes[4:])
        if skins:
            joints, boxes[:3, skins.instances], boxes[4:, skins.instances] = skins.pose(every, slack[skins.instances])
            self.placements = np.concatenate([self.placements, joints.reshape(-1, 12)], dtype=np.float32)
            self._translations = np.concatenate([self._translations, joints[..., 3]])
        self.clusters = boxes
        if len(self.cluster_starts) < len(self.rows):
            low = np.minimum.reduceat(boxes[:3] - boxes[4:], self.cluster_starts, 1)
            high = np.maximum.reduceat(boxes[:3] + boxes[4:], self.cluster_starts, 1)
            self.clusters = np.vstack([(low + high) / 2, np.ones(low.shape[1]), (high - low) / 2])
        if len(self.rows):
            centres, halves = self.clusters[:3], self.clusters[4:]
            least, most = (centres - halves).min(1).tolist(), (centres + halves).max(1).tolist()
            self.centre = [(low + high) / 2 for low, high in zip(least, most, strict=True)]
            self.radius = math.dist(least, most) / 2
        self.reach = 2.0 ** int(2 * self.radius).bit_length()
        self._mark(stale)

    def placements_from(self, origin: Origin) -> Array:
        """`placements` as measured from another origin, which is taken off before they are rounded to 32 bits."""
        if not any(origin):
            return self.placements
        if self._shifted is None or self._shifted[0] is not self.placements or self._shifted[1] != origin:
            shifted = self.placements.copy()
            shifted[: len(self._translations), 3::4] = self._translations - origin
            self._shifted = self.placements, origin, shifted
        return self._shifted[2]

    def _morph_local_boxes(self) -> Array:
        """Grow the local boxes to hold what morph targets add. Returns the most that those move each instance by."""
        instances, reach = self.morphs.instances, self.morphs.reach
        if not len(instances):
            return np.broadcast_to(0.0, (len(self.rows), 3))
        low, high = (self._unmorphed + reach.transpose(2, 0, 1)).swapaxes(0, 1)
        self.local_centres[:3, instances], self.local_halves[:, instances] = (low + high) / 2, (high - low) / 2
        slack = np.zeros((len(self.rows), 3))
        slack[instances] = np.abs(reach).max(0)
        return slack

    def _mark(self, clusters: Array | None) -> None:
        self.version = next(_clock)
        self.changed[slice(None) if clusters is None else clusters] = self.version

    def signature(self, seen: Array) -> tuple[bytes, int]:
        """A value that differs whenever one of these clusters has changed, come or gone."""
        return seen.tobytes(), int(self.changed.max(initial=0, where=seen))
