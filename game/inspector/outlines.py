"""Wire shapes for what the picture does not show: colliders, lights, cameras, emitters, paths, and the selection."""

from __future__ import annotations

import math
from collections.abc import Iterator, Set
from itertools import combinations, product

import numpy as np

from tain.components.camera import Camera
from tain.components.collider import Collider
from tain.components.lighting import DirectionalLight, PointLight, SpotLight
from tain.components.mesh import Mesh
from tain.components.motion import Orbit
from tain.components.particles import Particles
from tain.components.route import Route
from tain.components.transform import Parent, Transform
from tain.core import maths
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.rigid import split
from tain.core.world import World
from tain.inspector.caches import cached
from tain.inspector.lines import Wire
from tain.inspector.theme import SELECTED
from tain.inspector.viewport import Viewport
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.fitting import BOX, MESH
from tain.systems.spatial.hierarchy import hierarchy
from tain.systems.spatial.mesh_boxes import local_boxes, placed_boxes
from tain.systems.views.camera import projection

SORTS = ("Colliders", "Lights", "Cameras", "Emitters", "Paths")
MOST_OUTLINED = 200
"""Of each sort. The nearest are chosen, since more could not be told apart."""
MARKER = 11  # points from the middle of a marker to its edge

_SOLID, _TRIGGER, _LIGHT, _CAMERA, _PATH = "#5ee08a", "#4fd6e8", "#ffe066", "#d6b3ff", "#ff7ac8"
_EMITTER = "#ffffff"
_MARKED = {"Lights": (PointLight, SpotLight, DirectionalLight), "Cameras": (Camera,), "Emitters": (Particles,)}
_SUN_DISTANCE = 4  # metres
_MOST_MESH_TRIANGLES = 2000  # of the selected mesh collider; a larger one shows its box


def _joined(points: Array) -> Array:
    return np.stack([points[:-1], points[1:]], 1)


_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_CUBE = np.array([(a, b) for a, b in combinations(_CORNERS, 2) if (a != b).sum() == 1])
_TURNS = np.linspace(0, math.tau, 33)
_RING = _joined(np.stack([np.cos(_TURNS), np.sin(_TURNS), 0 * _TURNS], 1))  # about Z
_BALL = np.concatenate([np.roll(_RING, turn, 2) for turn in range(3)])
_BALL_SIDES = np.sign(_BALL.mean(1, keepdims=True).round(9))  # the end of a capsule that each segment goes to
_SPOKES = _RING[::4, :1] * np.array([[0.65], [1.0]])
_BULB = np.concatenate([_RING * 0.4, _SPOKES])
_DIAMOND = _joined(np.array([(0.7, 0, 0), (0, 0.7, 0), (-0.7, 0, 0), (0, -0.7, 0), (0.7, 0, 0)]))


def _placed(shape: Array, linear: Array, centres: Array) -> Array:
    """A shape's segments under each of some matrices shaped (count, 3, 3), at centres shaped (count, 3)."""
    return np.asarray((np.einsum("nij,sej->nsei", linear, shape) + centres[:, None, None]).reshape(-1, 2, 3))


class Outlines:
    """The strokes of one frame."""

    def __init__(self, world: World, viewport: Viewport, selected: Entity | None) -> None:
        self._world, self._viewport, self._selected = world, viewport, selected
        self._matrices = viewport.matrices

    def strokes(self, sorts: Set[str]) -> list[Wire]:
        """Those of some `SORTS`, and all of the selection's."""
        strokes = [*self._colliders("Colliders" in sorts), *self._paths("Paths" in sorts)]
        for entity, place in self.markers(sorts):
            strokes += self._marker(entity, place)
        return _merged(strokes) + list(self._selection())

    def markers(self, sorts: Set[str]) -> list[tuple[Entity, Array]]:
        """The lights, cameras and emitters that are marked, each with its place."""
        world, eye, found = self._world, self._viewport.eye, dict[Entity, Array]()
        for sort, kinds in _MARKED.items():
            having = set[int]().union(*map(world.having, kinds)) - {self._viewport.shot.entity}
            places = {Entity(each): self._marked_at(each) for each in having if sort in sorts or each == self._selected}
            found |= dict(sorted(places.items(), key=lambda pair: eye.distance(pair[1]))[:MOST_OUTLINED])
        return [(entity, place) for entity, place in found.items() if eye.distance(place) > 1e-3]

    def bounds(self, entity: Entity) -> tuple[Array, Array] | None:
        """The centre and the three half edges, as columns, of a box around an entity's meshes and its descendants'."""
        world = self._world
        family = np.zeros(len(world.table(Mesh).present), bool)
        family[world.record(entity).row] = True
        rows = np.flatnonzero(hierarchy(world).pass_down(family) & world.table(Mesh).present)
        if not len(rows):
            return None
        turn = self._turn(entity)
        turned_back = np.einsum("ji,jkn->ikn", turn, self._matrices.take(rows, 2))
        lows, highs = placed_boxes(local_boxes(world).take(rows, 2), turned_back)
        low, high = lows.min(1), highs.max(1)
        return turn @ (low + high) / 2, turn * (high - low) / 2

    def _marked_at(self, entity: int) -> Array:
        if not self._world.has(entity, Transform):  # a sun, which is marked where it shines at the origin from
            return np.array(self._world.get(entity, DirectionalLight).direction.normalized() * -_SUN_DISTANCE)
        return self._matrix(entity)[:, 3]

    def _matrix(self, entity: int) -> Array:
        record = self._world.record(entity)
        return np.asarray(self._matrices[..., record.row] if Transform in record else np.eye(3, 4))

    def _turn(self, entity: int) -> Array:
        return split(self._matrix(entity)[:, :3, None])[0][..., 0]

    def _selection(self) -> Iterator[Wire]:
        if self._selected is not None and (bounds := self.bounds(self._selected)) is not None:
            centre, edges = bounds
            yield Wire(_CUBE @ edges.T + centre, SELECTED, 1, 1.8, reflected=True)

    def _nearest(self, marks: Array, wanted: bool) -> Array:
        """The rows to outline among those marked: the nearest if `wanted`, and the selection's."""
        rows = np.flatnonzero(marks) if wanted else np.zeros(0, int)
        if len(rows) > MOST_OUTLINED:
            offsets = self._matrices[:, 3].take(rows, 1) - np.array(self._viewport.eye)[:, None]
            rows = rows[np.argpartition((offsets * offsets).sum(0), MOST_OUTLINED)[:MOST_OUTLINED]]
        row = None if self._selected is None else self._world.record(self._selected).row
        return np.union1d(rows, [row]) if row is not None and row < len(marks) and marks[row] else rows

    def _colliders(self, wanted: bool) -> Iterator[Wire]:
        world = self._world
        if not (world.having(Collider) if wanted else self._selected in world.having(Collider)):
            return
        colliders = cached(world, Colliders).update()
        outlined = self._nearest(colliders.active, wanted)
        for color, solid in ((_SOLID, True), (_TRIGGER, False)):
            rows = outlined[colliders.solid[outlined] == solid]
            drawn_ahead = self._matrices[:, 3].take(rows, 1) - colliders.matrices[:, 3].take(rows, 1)
            centres, halves = (colliders.center.take(rows, 1) + drawn_ahead).T, colliders.half.take(rows, 1).T
            axes, radii = colliders.axes.take(rows, 2).transpose(2, 1, 0), colliders.radius[rows]
            boxy = np.isin(colliders.kind[rows], (BOX, MESH))
            yield Wire(_placed(_CUBE, axes[boxy] * halves[boxy, None], centres[boxy]), color, 0.45)
            yield Wire(_capsules(centres[~boxy], axes[~boxy], halves[~boxy], radii[~boxy]), color, 0.45)
        yield from self._collider_triangles(colliders)

    def _collider_triangles(self, colliders: Colliders) -> Iterator[Wire]:
        row = None if self._selected is None else colliders.find(self._selected)
        if row is not None and colliders.kind[row] == MESH and self._selected is not None:
            mesh = self._world.try_get(self._selected, Mesh)
            if mesh is not None and len(mesh.triangles) <= _MOST_MESH_TRIANGLES:
                matrix = self._matrix(self._selected)
                corners = mesh.vertices @ matrix[:, :3].T + matrix[:, 3]
                yield Wire(corners[mesh.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)], _SOLID, 0.25)

    def _paths(self, wanted: bool) -> Iterator[Wire]:
        world = self._world
        if world.having(Route):
            routes = world.table(Route)
            for entity in world.row_entities[self._nearest(routes.present & (routes["walking"] > 0), wanted)].tolist():
                legs = [np.array(leg) for leg in world.get(entity, Route).legs]
                goal = _RING[..., [0, 2, 1]] * 0.25 + legs[-1][-1]
                yield Wire(np.concatenate([*map(_joined, legs), goal]), _PATH, 0.9, 1.8)
        if world.having(Orbit):
            for entity in world.row_entities[self._nearest(world.table(Orbit).present, wanted)].tolist():
                orbit, parent = world.get(entity, Orbit), world.try_get(entity, Parent)
                above = self._matrix(parent.entity) if parent else np.eye(3, 4)
                circle = _RING[..., [0, 2, 1]] * orbit.radius + orbit.center
                yield Wire(circle @ above[:, :3].T + above[:, 3], _PATH, 0.6)

    def _marker(self, entity: Entity, place: Array) -> Iterator[Wire]:
        record, viewport, is_selected = self._world.record(entity), self._viewport, entity == self._selected
        size = MARKER * abs(float(viewport.metres_per_point(place)))
        if Camera in record:
            camera = record[Camera]
            pyramid = _frustum(camera, viewport, min(camera.far, 8) if is_selected else 4 * size)
            yield Wire(pyramid @ self._turn(entity).T + place, _CAMERA)
            return
        if not any(kind in record for kind in _MARKED["Lights"]):
            yield Wire(_DIAMOND @ viewport.placement[:3, :3].T * size + place, _EMITTER, 0.9, 1.5)
            return
        yield Wire(_BULB @ viewport.placement[:3, :3].T * size + place, _LIGHT, 0.95, 1.5)
        if SpotLight in record:
            cone = _cone(record[SpotLight].angle) * (4 if is_selected else 5 * size)
            yield Wire(cone @ self._turn(entity).T + place, _LIGHT, 0.7)
        if DirectionalLight in record:
            aim = maths.compose((0, 0, 0), maths.from_euler(maths.aim(record[DirectionalLight].direction)), (1, 1, 1))
            arrow = np.concatenate([[[(0, 0, -1.2), (0, 0, -6)]], -_cone(40) - (0, 0, 6)])
            yield Wire(arrow @ aim[:3, :3].T * size + place, _LIGHT, 0.7)


def _merged(strokes: list[Wire]) -> list[Wire]:
    """One stroke for each look."""
    looks: dict[tuple[str, float, float], list[Array]] = {}
    for stroke in strokes:
        looks.setdefault((stroke.color, stroke.opacity, stroke.width), []).append(stroke.segments)
    return [Wire(np.concatenate(segments), *look) for look, segments in looks.items()]


def _capsules(centres: Array, axes: Array, halves: Array, radii: Array) -> Array:
    """Balls that are pulled apart along their longest `halves`."""
    order = np.argsort(halves, 1)
    axes, reach = np.take_along_axis(axes, order[:, None], 2), halves.max(1, initial=0)
    waist = np.concatenate([_RING, _RING, _RING[::8, :1].repeat(2, 1)])
    waist_sides = np.concatenate([np.ones((32, 2)), -np.ones((32, 2)), np.tile((1, -1), (4, 1))])
    shape = np.concatenate([_BALL[32:], waist])
    sides = np.concatenate([_BALL_SIDES[32:, :, 2].repeat(2, 1), waist_sides])
    pulled = (axes[:, :, 2] * reach[:, None])[:, None, None] * sides[..., None]
    return np.asarray(_placed(shape, axes * radii[:, None, None], centres) + pulled.reshape(-1, 2, 3))


def _cone(degrees: float) -> Array:
    """From the origin along -Z, with sides of length 1."""
    half = math.radians(degrees / 2)
    rim = _RING * math.sin(half) - (0, 0, math.cos(half))
    return np.concatenate([rim, rim[::8, :1] * np.array([[0], [1]])])


def _frustum(camera: Camera, viewport: Viewport, depth: float) -> Array:
    """What a camera sees up to some depth, in its own space, with a roof that says which way is up."""
    aspect = viewport.size[0] * camera.viewport[2] / (viewport.size[1] * camera.viewport[3])
    outline = [(-1, 1), (1, 1), (1, -1), (-1, -1), (-1, 1), (-0.4, 1), (0, 1.4), (0.4, 1)]
    near = np.linalg.solve(projection(camera, aspect), np.array([(x, y, -1, 1) for x, y in outline]).T).T
    near = near[:, :3] / near[:, 3:]
    start = near * (1, 1, 0) if camera.ortho_height else near * 0
    end = start + (near - start) * (depth / -near[0, 2])
    return np.concatenate([_joined(end), _joined(start[:5]), np.stack([start[:4], end[:4]], 1)])
