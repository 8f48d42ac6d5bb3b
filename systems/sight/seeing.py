"""Whether one thing can see another, and by which way."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tain.components.camera import Camera
from tain.components.mesh import Mesh
from tain.components.screen import screens_on
from tain.components.transform import Transform
from tain.core import limits
from tain.core.arguments import checked
from tain.core.entity import Entity, EntityLike
from tain.core.fields import Number, to_integer
from tain.core.maths import Array
from tain.core.record import Record
from tain.core.vector import Vec3, VecLike, to_vector
from tain.core.world import World
from tain.systems.raycast.rays import Ignored, Leg, family
from tain.systems.raycast.surfaces import Landing, Surfaces
from tain.systems.sight.watchers import Watcher, watcher_of
from tain.systems.sight.windows import Window, clearness, openings, windows
from tain.systems.views.screens import picture_shape

BOUNCES = 2  # for a watcher with no camera to say otherwise
_CLEAR = 1e-5  # metres that a ray keeps from the surfaces at its two ends
_SAMPLES = np.vstack([np.zeros(3), 0.8 * np.eye(3)[[1, 0, 2]], -0.8 * np.eye(3)[[0, 2, 1]]])  # of a box's half size


@dataclass(frozen=True)
class Sighting:
    """One way in which a watcher sees a target.

    Attributes:
        point: The place on or in the target that is seen.
        direction: The way that the watcher looks to see it, at length 1.
        distance: The way that sight travels, without the jumps between portals or from a screen to its camera.
        strength: The share of the target's light that arrives, after faint mirrors and see-through things.
        through: The mirrors, portals and screens on the way, from the watcher on. Empty if it is seen directly.
        mirrors: Those of them that are mirrors.
        portals: Those that are portals.
        screens: Those that are screens.
        legs: The corners of the way, cut at each jump. Draw each leg with a `Mesh.line`.
    """

    point: Vec3
    direction: Vec3
    distance: float
    strength: float
    through: tuple[Entity, ...]
    mirrors: tuple[Entity, ...]
    portals: tuple[Entity, ...]
    screens: tuple[Entity, ...]
    legs: tuple[Leg, ...]


class _Mark(NamedTuple):
    """A place where the target shows: in the target itself, or on a screen whose camera has the sighting `beyond`."""

    point: Vec3
    screen: Entity | None = None
    beyond: Sighting | None = None


def can_see(
    world: World,
    watcher: EntityLike,
    target: EntityLike | VecLike,
    *,
    angle: float = 360,
    reach: float = math.inf,
    bounces: int | None = None,
    faintest: float = 0.1,
    ignore: Ignored = None,
) -> Sighting | None:
    """How a watcher sees a target, directly or in flat mirrors, portals and screens; None if it cannot.

    Of several ways, it gives one with the fewest screens, then the fewest mirrors and portals, then the shortest.

    Args:
        world: Whose visible meshes may be in the way.
        watcher: Looks along its -Z, past its own meshes. With a `Camera`, it sees only what is in the picture.
        target: A point, or an entity with its children, which is looked for at seven points of the box around it.
        angle: Degrees across the cone that the watcher sees.
        reach: The furthest that it sees, along the whole way.
        bounces: The most mirrors and portals in a row. By default those of the watcher's camera, or else 2.
        faintest: The least `Sighting.strength` that counts. At 0.5, a polished floor gives nobody away.
        ignore: An entity or several, which sight passes through, with their children.
    """
    looker = watcher_of(world, world.entity(watcher), checked_angle(angle))
    search = _Search(world, checked_reach(reach), checked_faintest(faintest), family(world, ignore))
    most = checked_bounces(bounces, looker.camera)
    marks = search.marks_of(target)
    screens = ((screen, camera.entity) for screen, camera in screens_on(world) if world.has(screen, Mesh))
    unused = [(screen, camera) for screen, camera in screens if screen not in search.ignored]
    for screens_left in range(max(most, 1), -1, -1):
        if sighting := next(search.sightings(looker, marks, most), None):
            return sighting
        marks = [mark for screen in unused for mark in search.marks_on(*screen, marks)] if screens_left else []
        if not marks:
            break
        unused = [each for each in unused if all(mark.screen != each[0] for mark in marks)]
    return None


def checked_angle(angle: float) -> float:
    """Degrees across a watcher's view."""
    return checked("angle", Number(360, above=0, high=360).convert, angle)


def checked_reach(reach: float) -> float:
    """Metres that a watcher sees, which may have no end."""
    return reach if reach == math.inf else checked("reach", Number(0, low=0).convert, reach)


def checked_faintest(faintest: float) -> float:
    """A share of the light."""
    return checked("faintest", Number(0, low=0, high=1).convert, faintest)


def checked_bounces(bounces: int | None, camera: Camera | None) -> int:
    """As many as were asked for, or the watcher's own."""
    if bounces is None:
        return camera.bounces if camera else BOUNCES
    return checked("bounces", to_integer, bounces, 0, limits.BOUNCES)


class _Search:
    """Finds where the target appears in each window, and then sends one ray there to see what is in the way."""

    def __init__(self, world: World, reach: float, faintest: float, ignored: set[int]) -> None:
        self.world, self.reach, self.faintest, self.ignored = world, reach, faintest, ignored
        self.openings = openings(world, faintest, ignored)
        self.target: set[int] = set()

    def marks_of(self, target: EntityLike | VecLike) -> list[_Mark]:
        if not isinstance(target, int | str | np.integer):
            return [_Mark(checked("can_see's target", to_vector, target))]
        world, entity = self.world, self.world.entity(target)
        self.target = family(world, entity)
        if not any(world.has(each, Mesh) for each in map(Entity, self.target)):
            return [_Mark(world.get(entity, Transform).world_position)]
        if (box := world.derived(Surfaces).update(world).box_around(self.target)) is None:
            return []  # it is hidden
        low, high = box
        return [_Mark(Vec3(*point)) for point in ((low + high) / 2 + _SAMPLES * (high - low) / 2).tolist()]

    def marks_on(self, screen: Entity, camera: Entity, marks: Sequence[_Mark]) -> Iterator[_Mark]:
        """The places on a screen where its picture shows some other marks."""
        geometry, matrix = self.world.get(screen, Mesh).geometry, self.world.get(screen, Transform).world_matrix
        if geometry.uvs is None or (shape := picture_shape(geometry, matrix[:3, :3])) is None:
            return
        lens = watcher_of(self.world, camera, 360, shape.width / shape.height)
        assert lens.camera is not None and lens.to_clip is not None
        for beyond in self.sightings(lens, marks, lens.camera.bounces):
            x, y, _, w = (lens.to_clip @ (*(beyond.legs[0][0] + beyond.direction), 1.0)).tolist()
            uv = 0.5 + x / w / 2, 0.5 - y / w / 2
            for point in _points_at(uv, geometry.uvs, geometry.vertices, geometry.triangles):
                yield _Mark(Vec3(*(matrix[:3, :3] @ point + matrix[:3, 3]).tolist()), screen, beyond)

    def sightings(self, watcher: Watcher, marks: Sequence[_Mark], bounces: int) -> Iterator[Sighting]:
        """Each way to each mark, the most direct first."""
        points = np.array([(*mark.point, 1.0) for mark in marks]).reshape(-1, 4)
        for level in windows(watcher, self.openings, bounces, self.faintest):
            images = [
                (Vec3(*(window.to_image @ points[number])[:3].tolist()), window, marks[number])
                for window in level
                for number in np.flatnonzero((points @ window.bounds.T >= 0).all(1)).tolist()
            ]
            for image, window, mark in sorted(images, key=lambda each: each[0].distance(watcher.eye)):
                if (ray := watcher.ray_to(image)) and (sighting := self._follow(watcher, *ray, window, mark)):
                    yield sighting

    def _follow(self, watcher: Watcher, start: Vec3, way: Vec3, window: Window, mark: _Mark) -> Sighting | None:
        """Go along a ray through a window's openings to a mark, unless something else is met first."""
        beyond, direction = mark.beyond, way
        distance, strength = (beyond.distance, beyond.strength) if beyond else (0.0, 1.0)
        legs: list[Leg] = [(start,)]
        (near, far), passed = watcher.depths(way), {*self.ignored, *watcher.body}
        for opening in window.chain:
            plane = opening.aperture.plane
            length = -float(plane @ (*start, 1.0)) / min(float(plane @ (*way, 0.0)), -1e-12)
            distance += length
            if distance > self.reach or length > far:
                return None
            face = opening.aperture.entity
            met, clear = self._first(start, way, min(near, length / 2), length + _CLEAR, passed, {face})
            if met is None or met.entity != face or met.distance < length - 2 * _CLEAR:
                return None
            corner, strength = start + way * length, strength * clear * opening.share
            start = Vec3(*(opening.onward @ (*corner, 1.0))[:3].tolist())
            way = Vec3(*(opening.onward @ (*way, 0.0))[:3].tolist()).normalized()
            legs[-1] += (corner,)
            legs += [(start,)] * opening.is_portal
            near, far, passed = _CLEAR, math.inf, self.ignored
        length = start.distance(mark.point)
        wanted = self.target if mark.screen is None else {mark.screen}
        if distance + length > self.reach or length > far or (wanted and wanted <= passed):
            return None
        met, clear = self._first(start, way, near, length + (_CLEAR if beyond else -_CLEAR), passed, wanted)
        if beyond:
            arrives = met is not None and met.entity == mark.screen and met.distance > length - 2 * _CLEAR
        else:
            arrives = met is None or met.entity in wanted
        if not arrives or strength * clear < self.faintest:
            return None
        length = met.distance if met else length
        end = start + way * length if met else mark.point
        legs[-1] += (end,)
        through = tuple(opening.aperture.entity for opening in window.chain)
        mirrors = tuple(each.aperture.entity for each in window.chain if not each.is_portal)
        portals = tuple(each.aperture.entity for each in window.chain if each.is_portal)
        seen = Sighting(end, direction, distance + length, strength * clear, through, mirrors, portals, (), (*legs,))
        return _continued(seen, mark.screen, beyond) if beyond and mark.screen is not None else seen

    def _first(
        self, start: Vec3, way: Vec3, near: float, far: float, passed: set[int], wanted: set[int] | set[Entity]
    ) -> tuple[Landing | None, float]:
        """The first surface between two distances that is wanted or solid, and what those before it let through."""
        surfaces, clear = self.world.derived(Surfaces).update(self.world), 1.0

        def passes(record: Record) -> bool:
            return record.entity in passed

        while near < far and (met := surfaces.first(self.world, start + way * near, way, far - near, passes)):
            share = 0.0 if met.entity in wanted else clearness(self.world.record(met.entity))
            if not share:
                return met._replace(distance=near + met.distance), clear
            near, clear = near + met.distance + _CLEAR / 10, clear * share
        return None, clear


def _continued(seen: Sighting, screen: Entity, beyond: Sighting) -> Sighting:
    """The way to a screen, and on from its camera."""
    return Sighting(
        beyond.point,
        seen.direction,
        seen.distance,
        seen.strength,
        (*seen.through, screen, *beyond.through),
        seen.mirrors + beyond.mirrors,
        seen.portals + beyond.portals,
        (screen, *beyond.screens),
        seen.legs + beyond.legs,
    )


def _points_at(uv: tuple[float, float], uvs: Array, vertices: Array, triangles: Array) -> Array:
    """The points of a mesh that have these texture coordinates: one on each side of a box."""
    spokes = uvs[triangles].astype(float) - uv
    weights = spokes[:, (1, 2, 0), 0] * spokes[:, (2, 0, 1), 1] - spokes[:, (1, 2, 0), 1] * spokes[:, (2, 0, 1), 0]
    areas = weights.sum(1, keepdims=True)
    covering = (weights * areas >= 0).all(1) & (areas[:, 0] != 0)
    return np.asarray(np.einsum("tc,tcx->tx", weights[covering] / areas[covering], vertices[triangles[covering]]))
