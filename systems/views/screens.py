"""Plans the pictures that screens show: which are in sight, how sharp each has to be, and which they show in turn."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tain.assets.geometry import Geometry
from tain.components.refraction import Water
from tain.components.screen import Screen, screens_on
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.scene.scene import Scene
from tain.systems.views.plan import Shot, ShotPlanner
from tain.systems.views.probes import Chrome, find_chrome
from tain.systems.views.quality import Quality
from tain.systems.views.view import View

_LEAST_SIDE = 16  # pixels
_TOO_SMALL = 2.0  # pixels, under which a screen inside another's picture gets none of its own
_VIEWS_PER_PICTURE = 16  # of `Quality.views`, that make room for one picture inside another
_CHROME_DEPTH = 2  # the levels of pictures in which chrome shows screens
_slopes: WeakKeyDictionary[Geometry, Array] = WeakKeyDictionary()


class Feed(NamedTuple):
    """One camera's picture and the screens that show it, the largest of them `height` pixels high on the display."""

    shot: Shot
    screens: list[Entity]
    height: float


class _Panel(NamedTuple):
    """A screen that has a camera, as it stands in this frame."""

    entity: Entity
    camera: Entity
    cluster: int
    box: Array
    height: float  # metres, of the whole picture
    aspect: float
    normal: Array | None  # if it can be seen from one side only

    def faces(self, eye: Array) -> bool:
        return self.normal is None or bool(self.normal @ (eye[:3] - self.box[:3] * eye[3]) > 0)


def plan_screens(world: World, planner: ShotPlanner, shots: Sequence[Shot], quality: Quality) -> list[list[Feed]]:
    """The pictures that some shots show, then those that show in these, and so on.

    They go as deep as `Camera.bounces`, unless they get too small or too many first.
    """
    panels = list(_panels(world, planner.scene)) if world.having(Screen) else []
    if not panels:
        return []
    chromes = [each for each in find_chrome(world, planner.scene).values() if not each.settings.cubemap]
    scene, traced = planner.scene, world.query(Water) if quality.traces else ()
    waters = [scene.cluster_of(scene.solos[entity]) for entity, _ in traced if entity in scene.solos]
    largest = max(shot.lens.size[0] for shot in shots), max(shot.lens.size[1] for shot in shots)
    viewers = [Feed(shot, [], shot.lens.size[1]) for shot in shots]
    levels: list[list[Feed]] = []
    spare = quality.views // _VIEWS_PER_PICTURE
    for depth in range(max(1, *(shot.camera.bounces for shot in shots))):
        seen_in = chromes if depth < _CHROME_DEPTH else []
        heights = [
            (panel, _height_seen(panel, viewers, seen_in, waters, bool(planner.subviews.subviews))) for panel in panels
        ]
        groups: dict[tuple[Entity, float], list[tuple[_Panel, float]]] = {}
        for panel, height in sorted(heights, key=lambda pair: -pair[1]):
            if height > (_TOO_SMALL if depth else 0):
                groups.setdefault((panel.camera, round(panel.aspect, 3)), []).append((panel, height))
        wanted = list(groups.values())[: spare if depth else None]
        spare -= len(wanted) if depth else 0
        if not wanted:
            break
        viewers = [_feed(world, planner, group, largest, quality, shots[0]) for group in wanted]
        levels.append(viewers)
    return levels


def _feed(
    world: World,
    planner: ShotPlanner,
    group: list[tuple[_Panel, float]],
    largest: tuple[int, int],
    quality: Quality,
    main: Shot,
) -> Feed:
    """The picture for some screens, largest first. Its size goes by steps, so that its targets last."""
    panel, height = group[0]
    most = min(largest[1], max(largest) / panel.aspect)
    rows = min(2 ** math.ceil(math.log2(max(height, _LEAST_SIDE))), most)
    box = (0, 0, max(round(rows * panel.aspect), 1), max(round(rows), 1))
    shot = planner.shot(planner.placed(world, panel.camera), box, quality.views // 4, aspect=panel.aspect)
    return Feed(shot.sharing_origin(main), [each.entity for each, _ in group], min(height, most))


def _panels(world: World, scene: Scene) -> Iterator[_Panel]:
    for screen, camera in screens_on(world):
        yield from _panels_of(scene, screen, camera.entity)


def _panels_of(scene: Scene, entity: Entity, camera: Entity) -> Iterator[_Panel]:
    for name, batch in scene.solos_of(entity).items():
        linear = scene.matrices_of(slice(batch.first, batch.first + 1))[:, :3, 0]
        if (shape := picture_shape(batch.geometry, linear)) is None:
            continue
        one_sided = not (batch.material.two_sided or batch.deforms) and len(batch.geometry.faces or ()) == 1
        normal = shape.normal * (-1 if batch.flipped else 1) if one_sided else None
        box = scene.boxes[:, batch.first]
        yield _Panel(name, camera, scene.cluster_of(batch), box, shape.height, shape.width / shape.height, normal)


class PictureShape(NamedTuple):
    """How many metres a screen's whole picture takes up, and the way that its largest triangle faces."""

    width: float
    height: float
    normal: Array


def picture_shape(geometry: Geometry, linear: Array) -> PictureShape | None:
    """That of a mesh which is turned and scaled by a 3x3 matrix; None if it has no area."""
    along_u, along_v, first_edge, second_edge = _triangle_slopes(geometry) @ linear.T
    normals = np.cross(first_edge, second_edge)
    areas = np.linalg.norm(normals, axis=1)
    if not areas.any():
        return None
    widest = int(areas.argmax())
    return PictureShape(math.hypot(*along_u[widest]), math.hypot(*along_v[widest]), normals[widest])


def _triangle_slopes(geometry: Geometry) -> Array:
    """For some of its triangles: the steps that take u and v from 0 to 1, and two edges."""
    if geometry not in _slopes:
        triangles = geometry.triangles[:: len(geometry.triangles) // 256 + 1]
        points = geometry.vertices[triangles].astype(float)
        uvs = np.zeros((len(triangles), 3, 2)) if geometry.uvs is None else geometry.uvs[triangles].astype(float)
        edges, uv_edges = points[:, 1:] - points[:, :1], uvs[:, 1:] - uvs[:, :1]
        mapped = np.abs(np.linalg.det(uv_edges)) > 1e-12
        slopes = np.linalg.solve(uv_edges[mapped], edges[mapped])
        _slopes[geometry] = np.concatenate([slopes, edges[mapped]], 1).swapaxes(0, 1)
    return _slopes[geometry]


def _height_seen(
    panel: _Panel, viewers: list[Feed], chromes: list[Chrome], waters: list[int], has_subviews: bool
) -> float:
    """The most pixels of the display that a screen's height may take up in some pictures; 0 if it is in none.

    `waters` are the clusters of water that is traced, and so has no views to tell what it shows.
    """
    most = 0.0
    for shot, _, rows in viewers:
        views, seen = shot.visible
        for view in (views[number] for number in seen[:, panel.cluster].nonzero()[0]):
            if panel.faces(view.eye):
                most = max(most, panel.height * rows / _span_at(view, panel.box[:4], panel.box[4:]))
        for view in (views[number] for number in np.flatnonzero(seen[:, waters].any(1))):
            distance = 1.0 if view.orthographic else max(math.dist(view.eye[:3], panel.box[:3]), panel.height / 2)
            most = max(most, panel.height * rows / (2 * distance * math.hypot(*view.rays[:3, 1])))
        for chrome in chromes:
            centre = np.append(chrome.centre, 1)
            if not (has_subviews or len(chromes) > 1 or panel.faces(centre)):
                continue
            angle = panel.height / max(math.dist(chrome.centre, panel.box[:3]), panel.height / 2)
            for view in (views[number] for number in seen[:, chrome.cluster].nonzero()[0]):
                across = 2 * chrome.radius * rows / _span_at(view, centre, np.full(3, chrome.radius))
                # A ball squeezes what it shows, but a flat side does not.
                per_radian = across * (4 if chrome.batch.geometry.normals is None else 0.3)
                most = max(most, angle * min(per_radian, chrome.settings.resolution / 2))
    return most


def _span_at(view: View, centre: Array, halves: Array) -> float:
    """The metres from the bottom of a view's picture to the top, at the nearest that a box comes."""
    ahead = view.matrix[3]
    distance = max(float(ahead @ centre - np.abs(ahead[:3]) @ halves), 1e-6)
    return 2 * distance * math.hypot(*view.rays[:3, 1])
