"""The views of a frame's cameras."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from tain.components.camera import Camera
from tain.core.entity import Entity
from tain.core.world import World
from tain.systems.views.camera import active_cameras, camera_lens, default_camera, viewport_box
from tain.systems.views.culling import Sight, cull
from tain.systems.views.finish import switches
from tain.systems.views.quality import Quality, to_quality
from tain.systems.views.scene import Scene
from tain.systems.views.view import Box, Lens, Origin, View

_CELL = 256.0  # metres between the points that may be a shot's origin
_SHARED_ORIGIN = 1024.0  # metres within which a camera makes do with the first one's


@dataclass(frozen=True, eq=False)
class Shot:
    """One camera's share of a frame: its box in the picture, its views, and what each can see."""

    entity: Entity | None
    camera: Camera
    box: Box
    lens: Lens
    sight: Sight
    origin: Origin


def plan_shots(world: World, scene: Scene, size: tuple[int, int], quality: Quality) -> list[Shot]:
    """A shot for each active camera, or for one that frames the scene."""
    matrices = scene.transforms.matrices
    placed = [(entity, camera, matrices[..., world.record(entity).row]) for entity, camera in active_cameras(world)]
    if not placed:
        camera, transform = default_camera(world, size[0] / size[1])
        return [_shot(world, scene, size, quality, 0, None, camera, transform.world_matrix)]
    first, *others = (_shot(world, scene, size, quality, 1 << bit, *each) for bit, each in enumerate(placed))
    return [first] + [
        replace(shot, origin=first.origin) if math.dist(shot.origin, first.origin) <= _SHARED_ORIGIN else shot
        for shot in others
    ]


def _shot(
    world: World,
    scene: Scene,
    size: tuple[int, int],
    quality: Quality,
    bit: int,
    entity: Entity | None,
    camera: Camera,
    placement: np.ndarray,
) -> Shot:
    box = viewport_box(camera, size)
    scale = min(math.sqrt((quality.most_pixels or math.inf) / (size[0] * size[1])), 1.0)
    drawn = max(round(box[2] * scale), 1), max(round(box[3] * scale), 1)
    lens = camera_lens(camera, scene.planner.clear_of_mirrors(placement), drawn, box[2] / box[3])
    hiding = camera.hides is not None
    unseen = [owner for owner, batch in scene.solos.items() if batch.hidden_from & bit] if hiding else ()
    exposure = camera.exposure
    root = scene.planner.plan(lens, camera.bounces, quality.views, (exposure, exposure, exposure), unseen)
    sight = cull(scene, [root], drawn, switches(world).clipping != "off")
    if hiding:
        sight.seen[0] &= scene.per_cluster([not batch.hidden_from & bit for batch in scene.batches])
    origin = tuple([round(part / _CELL) * _CELL for part in lens.rays[:3, 3].tolist()])
    return Shot(entity, camera, box, lens, sight, origin)


def plan_views(world: World, size: tuple[int, int], quality: Quality | str = "full") -> list[View]:
    """The views that a picture of this size needs, in drawing order: each camera's, then those into its mirrors.

    It uses no GL.
    """
    scene = world.derived(_new_scene)
    scene.update(world)
    return [view for shot in plan_shots(world, scene, size, to_quality(quality)) for view in shot.sight.views]


def _new_scene(world: World) -> Scene:
    return Scene()
