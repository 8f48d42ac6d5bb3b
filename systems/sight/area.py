"""All that a watcher sees at the height of its eyes, as a mesh to show the player."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from tain.components.mesh import Mesh
from tain.components.reflection import Mirror
from tain.core import limits
from tain.core.arguments import checked
from tain.core.entity import Entity, EntityLike
from tain.core.fields import to_integer, to_number, to_positive
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.portals.links import portal_links
from tain.systems.raycast.rays import Ignored, family
from tain.systems.sight.floor_plan import FloorPlans, Walls
from tain.systems.sight.seeing import checked_angle, checked_bounces, checked_faintest
from tain.systems.sight.watchers import watcher_of
from tain.systems.sight.windows import MOST_WINDOWS, clearness, mirror_share

_LEVEL = 1e-3  # how far a mirror may lean, or a portal lift, and still keep sight in the plane
_CLEAR = 1e-5  # metres that a ray keeps from the surface that it leaves
_MOST_PANES = 16  # see-through things along one ray
_PAIRS_AT_ONCE = 1 << 18  # of a ray and a wall, which bounds the memory that they take


class _Fan(NamedTuple):
    """Rays that have come the same way. Places and directions are x + z·i, and `numbers` count them from the left."""

    numbers: Array
    starts: Array
    ways: Array
    travelled: Array
    strength: float
    bounces: int
    panes: int = 0

    def only(self, chosen: Array) -> _Fan:
        numbers, starts, ways, travelled = (each[chosen] for each in self[:4])
        return self._replace(numbers=numbers, starts=starts, ways=ways, travelled=travelled)


def field_of_view(
    world: World,
    watcher: EntityLike,
    *,
    angle: float = 90,
    reach: float = 10,
    bounces: int | None = None,
    faintest: float = 0.1,
    ignore: Ignored = None,
    floor: float = 0.02,
    rays: int = 128,
) -> Mesh:
    """A flat mesh, in world space, of the places where `can_see` would find a point at the watcher's own height.

    It is a fan of level rays that is cut off by what they meet, and goes on from upright mirrors and level portals.
    The mesh faces up, at the height `floor`. Its u is the share of `reach` that sight has travelled, and its v runs
    from the left of the view to the right. The other arguments are as for `can_see`; a camera's picture is no limit.
    """
    looker = watcher_of(world, world.entity(watcher), checked_angle(angle))
    reach, floor = checked("reach", to_positive, reach), checked("floor", to_number, floor)
    rays, faintest = checked("rays", to_integer, rays, 2, limits.SIGHT_RAYS), checked_faintest(faintest)
    height = round(looker.eye.y, 3)  # so that a walker's rounding errors do not cut the scene again
    walls = world.derived(FloorPlans).at(world, height, family(world, ignore))
    heading = math.atan2(looker.forward.z, looker.forward.x)
    ways = np.exp(1j * (heading + np.linspace(-0.5, 0.5, rays) * math.radians(looker.angle)))
    starts = np.full(rays, complex(looker.eye.x, looker.eye.z))
    fans = [_Fan(np.arange(rays), starts, ways, np.zeros(rays), 1.0, checked_bounces(bounces, looker.camera))]
    strips = []
    for fan in fans:
        lengths, met = _cast(fan, walls, reach, looker.body if fan is fans[0] else ())
        strips.append((fan, lengths))
        if len(fans) < MOST_WINDOWS:
            fans += [each for each in _onward(world, fan, lengths, met, walls, height) if each.strength >= faintest]
    return _mesh(strips, reach, rays, floor)


def _cast(fan: _Fan, walls: Walls, reach: float, passed: Collection[int]) -> tuple[Array, Array]:
    """How far each ray goes, and the number of the wall that ends it, or -1."""
    lengths, met = reach - fan.travelled, np.full(len(fan.ways), -1)
    spokes = walls.starts - fan.starts[0]
    near = np.abs(spokes) <= lengths.max() + np.abs(walls.along) + np.abs(fan.starts - fan.starts[0]).max()
    if (fan.ways[0].conjugate() * fan.ways).real.min() > 0:  # it is narrow, so all is between its outer rays
        turn = np.sign((fan.ways[0].conjugate() * fan.ways[-1]).imag)
        for ray, side in ((0, turn), (-1, -turn)):
            offsets, across = walls.starts - fan.starts[ray], side * fan.ways[ray].conjugate()
            near &= np.maximum((offsets * across).imag, ((offsets + walls.along) * across).imag) >= -_CLEAR
    for entity in passed:
        near &= walls.entities != entity
    candidates, every = np.flatnonzero(near), np.arange(len(met))
    step = max(_PAIRS_AT_ONCE // len(met), 1)
    for first in range(0, len(candidates), step):
        some = candidates[first : first + step]
        way, along, offsets = fan.ways.conjugate()[:, None], walls.along[some], walls.starts[some] - fan.starts[:, None]
        slant, aside = (way * along).imag, -(way * offsets).imag
        with np.errstate(divide="ignore", invalid="ignore"):
            distances = (offsets.conjugate() * along).imag / slant
        distances[~((slant > 0) & (aside >= -1e-9) & (aside <= slant + 1e-9) & (distances > _CLEAR))] = np.inf
        nearest = distances.argmin(1)
        closer = distances[every, nearest] < lengths
        lengths, met = np.where(closer, distances[every, nearest], lengths), np.where(closer, some[nearest], met)
    return lengths, met


def _onward(world: World, fan: _Fan, lengths: Array, met: Array, walls: Walls, height: float) -> list[_Fan]:
    """The fans that go on from where some rays ended."""
    arrived = fan._replace(starts=fan.starts + fan.ways * lengths, travelled=fan.travelled + lengths)
    entities, links, fans = (
        np.where(met < 0, -1, walls.entities[met] if len(walls.entities) else -1),
        portal_links(world),
        [],
    )
    for entity in map(Entity, sorted(set(entities.tolist()) - {-1})):
        record, chosen = world.record(entity), entities == entity
        link, share = links.get(entity) if fan.bounces else None, clearness(record)
        if link is not None:
            some = arrived.only(chosen)
            points = link.matrix @ (
                some.starts.real,
                height + 0 * some.travelled,
                some.starts.imag,
                1 + 0 * some.travelled,
            )
            ways = link.matrix[:3, :3] @ (some.ways.real, 0 * some.travelled, some.ways.imag)
            if max(np.abs(points[1] - height).max(), np.abs(ways[1]).max()) < _LEVEL:
                level = ways[0] + 1j * ways[2]
                fans.append(
                    some._replace(starts=points[0] + 1j * points[2], ways=level / abs(level), bounces=fan.bounces - 1)
                )
            continue
        if Mirror in record and fan.bounces:
            strength = fan.strength * mirror_share(record[Mirror])
            normals = walls.normals[met].round(6)
            for x, y, z in sorted(set(map(tuple, normals[chosen].tolist()))):
                if abs(y) < _LEVEL:
                    some = arrived.only(chosen & (normals == (x, y, z)).all(1))
                    ways = -some.ways.conjugate() * complex(x, z) ** 2
                    fans.append(some._replace(ways=ways / abs(ways), strength=strength, bounces=fan.bounces - 1))
        if share and fan.panes < _MOST_PANES:
            fans.append(arrived.only(chosen)._replace(strength=fan.strength * share, panes=fan.panes + 1))
    return fans


def _mesh(strips: list[tuple[_Fan, Array]], reach: float, rays: int, floor: float) -> Mesh:
    """Two triangles between each ray and its neighbour."""
    places = np.concatenate([np.column_stack([fan.starts, fan.starts + fan.ways * far]) for fan, far in strips]).ravel()
    gone = np.concatenate([np.column_stack([fan.travelled, fan.travelled + far]) for fan, far in strips]).ravel()
    numbers = np.concatenate([fan.numbers for fan, _ in strips])
    joined = np.concatenate([np.append(np.diff(fan.numbers) == 1, False) for fan, _ in strips])
    triangles = (2 * np.flatnonzero(joined)[:, None] + (0, 3, 1, 0, 2, 3)).reshape(-1, 3)
    a, b, c = places[triangles].T
    areas = ((b - a).conjugate() * (c - a)).imag
    triangles = np.where((areas > 0)[:, None], triangles[:, ::-1], triangles)[np.abs(areas) > 1e-12]
    vertices = np.column_stack([places.real, np.full(len(places), floor), places.imag])
    return Mesh(vertices, triangles, uvs=np.column_stack([gone / reach, numbers.repeat(2) / (rays - 1)]))
