"""Plans the reflection probes of chrome: which are needed, how sharp, and which of their faces."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

import numpy as np

from tain.components.reflection import Reflective
from tain.components.refraction import Glass
from tain.core.entity import Entity
from tain.core.maths import Array, unit
from tain.core.world import World
from tain.systems.scene.batches import Batch
from tain.systems.scene.scene import Scene
from tain.systems.views.quality import Quality
from tain.systems.views.view import CUBE_FACES, Lens, View, cube_lenses

ALL_FACES = (0, 1, 2, 3, 4, 5)
_SMALLEST = 16
_FEW_VIEWERS = 8
_GLASS_PROBE = Reflective(resolution=512)
# The four planes through the centre that bound each face, widened by a little for the texture filter.
_FACE_SIDES = np.array(
    [[1.15 * ahead + sign * side for side in (right, up) for sign in (1, -1)] for right, up, ahead in CUBE_FACES]
)


class Chrome(NamedTuple):
    """A `Reflective` or `Glass` entity as it stands in this frame."""

    batch: Batch
    cluster: int
    settings: Reflective
    centre: Array
    radius: float  # half of its middle dimension: a spout does not make a teapot need more pixels
    is_glass: bool

    def lenses(self, size: int) -> list[Lens]:
        """One for each face of its cubemap."""
        return cube_lenses(tuple(self.centre.tolist()), size, max(0.02 * self.radius, 1e-4))


def find_chrome(world: World, scene: Scene) -> dict[Entity, Chrome]:
    """Every visible entity that reflects through a cubemap."""
    found = {}
    glasses = [(entity, (_GLASS_PROBE,)) for entity, _ in world.query(Glass)] if world.having(Glass) else []
    for entity, (settings,) in (*world.query(Reflective), *glasses):
        for name, batch in scene.solos_of(entity).items() if settings.reflectivity else ():
            box, scales = scene.boxes[:, batch.first].copy(), map(math.hypot, *scene.matrix_in(batch).tolist())
            halves = (
                box[4:].tolist() if batch.skinned else map(mul, scene.local_halves[:, batch.first].tolist(), scales)
            )
            radius, is_glass = sorted(halves)[1], settings is _GLASS_PROBE
            found[name] = Chrome(batch, scene.cluster_of(batch), settings, box[:3], radius, is_glass)
    return found


def pixels_across(chrome: Chrome, viewers: Sequence[tuple[View, Lens]]) -> float:
    """How wide it is in the view that shows it largest."""
    across, centre = 0.0, chrome.centre.tolist()
    for view, lens in viewers:
        distance = 1.0 if view.orthographic else max(math.dist(view.position, centre) - chrome.radius, 1e-6)
        across = max(across, chrome.radius / distance * lens.size[1] / math.hypot(*lens.rays[:3, 1].tolist()))
    return across


def resolution_for(chrome: Chrome, across: float, quality: Quality) -> int:
    """The side of a cubemap whose texels are no larger than the pixels that show them."""
    # A ball squeezes a face into less than half of its width, but a flat side spreads a part of one over all of it.
    wanted = across * (8 if chrome.batch.geometry.normals is None else 2 if chrome.is_glass else 0.6)
    side = 2 ** math.ceil(math.log2(max(wanted, _SMALLEST)))
    return min(side, chrome.settings.resolution, quality.cubemap_size)


def faces_for(chrome: Chrome, scene: Scene, viewers: Sequence[tuple[View, Lens]], blurred: bool) -> tuple[int, ...]:
    """The faces that a pixel of the object can read in any of these views."""
    material = chrome.batch.material
    normals_vary = material.shader or material.map("normal_map") or chrome.batch.skinned
    reads_anywhere = blurred or normals_vary or chrome.is_glass or len(viewers) > _FEW_VIEWERS
    patches = None if reads_anywhere else chrome.batch.geometry.patches
    if patches is None:
        return ALL_FACES
    matrix = scene.matrix_in(chrome.batch)
    points = patches[:, :, 0] @ matrix[:, :3].T + matrix[:, 3]
    normals = unit(patches[:, :, 1] @ np.linalg.pinv(matrix[:, :3]))
    needed = np.zeros(6, bool)
    for view, _ in viewers:
        rays = unit(points * view.eye[3] - view.eye[:3])
        cosines = (rays * normals).sum(-1, keepdims=True)
        reads = rays - 2 * cosines * normals
        if chrome.settings.parallax:  # a marched ray sweeps from where it starts to where it points
            reads = np.concatenate([reads, points - chrome.centre], 1)
        facing = material.two_sided | (cosines < 0.1).any((1, 2))
        outside = (np.einsum("fsx,pcx->pfsc", _FACE_SIDES, reads[facing]) < 0).all(3).any(2)
        needed |= ~outside.all(0)
    return tuple(np.flatnonzero(needed).tolist())
