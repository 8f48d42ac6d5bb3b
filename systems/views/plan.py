"""From a world to the views of its cameras."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from tain.components.camera import Camera
from tain.components.refraction import Water
from tain.components.screen import screens_on
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.particles.clouds import particles_reach
from tain.systems.scene.batches import Batch
from tain.systems.scene.cuts import cutter_of
from tain.systems.scene.scene import Origin, Scene
from tain.systems.spatial.transforms import Poses
from tain.systems.views.camera import active_cameras, camera_lens, default_camera, viewport_box
from tain.systems.views.culling import VisibleSet, cull
from tain.systems.views.own_body import batches_hidden, hide_own_body
from tain.systems.views.planner import Planner
from tain.systems.views.quality import Quality, to_quality
from tain.systems.views.settings import FrameSettings, frame_settings
from tain.systems.views.sources import SubviewSet, subview_sources
from tain.systems.views.subview import Subview
from tain.systems.views.view import Box, Lens, View

_CELL = 256.0  # metres between the points that may be a shot's origin
_SHARED_ORIGIN = 1024.0  # metres within which a camera makes do with another's
PRECISE_WITHIN = 4096.0  # metres from an origin, within which 32 bits hold half a millimetre


class PlacedCamera(NamedTuple):
    """A camera with its world matrix, and its bit in `Batch.hidden_from`. The default camera has no entity."""

    entity: Entity | None
    camera: Camera
    matrix: Array
    bit: int = 0


@dataclass(eq=False, slots=True)
class Shot:
    """One camera's share of a frame: its box in the picture, its views, and what each can see."""

    entity: Entity | None
    camera: Camera
    box: Box
    lens: Lens
    visible: VisibleSet
    origin: Origin

    def sharing_origin(self, other: Shot) -> Shot:
        """This shot with another's origin if that is near enough, so that the scene is uploaded once for both."""
        near = math.dist(self.origin, other.origin) <= _SHARED_ORIGIN
        return replace(self, origin=other.origin) if near else self


class _Aim(NamedTuple):
    """The part of a shot that holds while things move in front of its camera."""

    box: Box
    lens: Lens
    root: View
    origin: Origin
    hidden: list[Batch]


class ShotPlanner:
    """Keeps a scene and its subviews up to date with a world, and plans shots of them.

    Attributes:
        subviews: A new one whenever any subview has changed.
        planner: A new one whenever the plans that it remembers no longer hold.
    """

    def __init__(self) -> None:
        self.scene = Scene()
        self._cameras: list[Entity] = []  # a component would keep its world alive
        self._hidden_bodies: list[Entity] = []
        self._aims: list[_Aim] = []
        self._aimed_by: object = None
        self.subviews = SubviewSet([], FrameSettings())
        self.planner = Planner(self.subviews, {}, 0.0)

    def update(self, world: World, settings: FrameSettings, poses: Poses | None = None, traces: bool = False) -> None:
        """Catch up with a world, drawn at `poses` if they are given. A tier that `traces` needs no views in water."""
        scene, planner, sources = self.scene, self.planner, subview_sources(world)
        cameras = dict(active_cameras(world))
        self._cameras, self._hidden_bodies = list(cameras), _hidden_bodies(world, list(cameras.values()))
        scene.update(world, poses, tuple(sources), self._hidden_bodies)
        offered: list[Subview] = []
        for kind, source in sources.items():
            offered += () if traces and kind is Water else source(world, scene)
        if (offered, settings) != (self.subviews.offered, self.subviews.settings):
            self.subviews = SubviewSet(offered, settings)
        reach = max(scene.reach, particles_reach(world, scene.centre)) if offered else scene.reach
        inputs = (self.subviews, scene.solo_alphas, reach)
        if inputs != (planner.offered, planner.alphas, planner.reach):
            self.planner = Planner(*inputs)

    def camera_shots(self, world: World, size: tuple[int, int], quality: Quality) -> list[Shot]:
        """A shot for each active camera, or for one that frames the scene."""
        cameras = [self.placed(world, entity) for entity in self._cameras]
        if not cameras:
            camera, transform = default_camera(world, size[0] / size[1])
            cameras = [PlacedCamera(None, camera, transform.world_matrix)]
        places = [(each.entity, each.matrix.tobytes(), each.bit) for each in cameras]
        inputs = (places, world.stamp(Camera), self.planner, self.scene.batches, size, quality)
        if inputs != self._aimed_by or not self._cameras:
            detail = min(math.sqrt((quality.most_pixels or math.inf) / (size[0] * size[1])), 1.0)
            self._aims = [self._aim(each, viewport_box(each.camera, size), quality.views, detail) for each in cameras]
            self._aimed_by = inputs
        first, *others = map(self._culled, cameras, self._aims)
        return [first, *[shot.sharing_origin(first) for shot in others]] if others else [first]

    def placed(self, world: World, entity: Entity) -> PlacedCamera:
        """An entity's camera, where it is drawn."""
        camera, bodies = world.get(entity, Camera), self._hidden_bodies
        bit = 1 << bodies.index(camera.hides) if bodies and camera.hides in bodies else 0
        matrix = cutter_of(world).camera_matrix(world, entity, self.scene.transforms.matrices)
        return PlacedCamera(entity, camera, matrix, bit)

    def shot(
        self, placed: PlacedCamera, box: Box, budget: int, detail: float = 1.0, aspect: float | None = None
    ) -> Shot:
        """What any camera sees, with at most `budget` subviews.

        It is drawn at `detail` times the size of its box, and has the proportions of that unless given an `aspect`.
        """
        return self._culled(placed, self._aim(placed, box, budget, detail, aspect))

    def _aim(self, placed: PlacedCamera, box: Box, budget: int, detail: float, aspect: float | None = None) -> _Aim:
        planner, camera = self.planner, placed.camera
        _, _, width, height = box
        size = max(round(width * detail), 1), max(round(height * detail), 1)
        lens = camera_lens(camera, planner.clear_of_apertures(placed.matrix), size, aspect or width / height)
        hidden = batches_hidden(self.scene, placed.bit)
        unseen = [batch.entity for batch in hidden if batch.entity is not None]
        exposure = camera.exposure
        root = planner.plan(lens, camera.bounces, budget, (exposure, exposure, exposure), unseen)
        return _Aim(box, lens, root, _origin_near(root.position), hidden)

    def _culled(self, placed: PlacedCamera, aim: _Aim) -> Shot:
        box, lens, root, origin, hidden = aim
        visible = cull(self.scene, (root,), lens.size, self.subviews.settings.clips)
        if hidden:
            hide_own_body(self.scene, visible, hidden)
        return Shot(placed.entity, placed.camera, box, lens, visible, origin)


def _origin_near(point: list[float]) -> Origin:
    x, y, z = point
    return round(x / _CELL) * _CELL, round(y / _CELL) * _CELL, round(z / _CELL) * _CELL


def origin_for(point: list[float], current: Origin) -> Origin:
    """The origin to draw the surroundings of a point from: the current one, unless that is too far off."""
    return current if math.dist(point, current) <= PRECISE_WITHIN else _origin_near(point)


def _hidden_bodies(world: World, cameras: list[Camera]) -> list[Entity]:
    """What the cameras that draw, or that feed a screen, do not see directly."""
    cameras += [feeding[Camera] for _, feeding in screens_on(world)]
    return [*{body: None for camera in cameras if (body := camera.hides) is not None}]


def plan_views(world: World, size: tuple[int, int], quality: Quality | str = "full") -> list[View]:
    """The views that a picture of this size needs, in drawing order: each camera's, then those into its subviews.

    It uses no GL.
    """
    planner = world.derived(_new_planner)
    planner.update(world, frame_settings(world), traces=to_quality(quality).traces)
    return [view for shot in planner.camera_shots(world, size, to_quality(quality)) for view in shot.visible.views]


def _new_planner(world: World) -> ShotPlanner:
    return ShotPlanner()
