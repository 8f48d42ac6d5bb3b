"""What stops a capsule at a portal: the frame around it and what lies beyond it, but not the wall that it hangs on."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import product

import numpy as np

from tain.core.maths import Array
from tain.core.vector import Vec3
from tain.systems.collision.colliders import Colliders
from tain.systems.collision.shapes import Capsule, OrientedBox, Point, dot
from tain.systems.collision.surroundings import SKIN, Surroundings
from tain.systems.collision.sweep import Obstacle, Triangles
from tain.systems.portals.links import Link, portal_links
from tain.systems.portals.tunnels import Tunnel, tunnel_of

_QUAD = np.array([[(-1, -1), (1, -1), (1, 1)], [(-1, -1), (1, 1), (-1, 1)]], float)


class DoorwaySurroundings(Surroundings):
    """The surroundings of a capsule that may go `reach` metres, among the portals that it is in front of."""

    def __init__(self, plain: Surroundings, capsule: Capsule, reach: float, links: Iterable[Link]) -> None:
        super().__init__(plain.colliders, plain.row, plain.among)
        self._entrances = tunnels_near(links, capsule, reach)
        self._exits = exits_around(portal_links(self.colliders.world).values(), capsule)
        self._beyond = [found for tunnel in self._entrances for found in self._far_side(tunnel, capsule, reach)]
        self._carved: dict[tuple[int, int], tuple[Obstacle, Obstacle | None]] = {}

    def around(self, capsule: Capsule, motion: Point) -> list[tuple[int, Obstacle]]:
        near = [(row, self.remains(obstacle, motion)) for row, obstacle in super().around(capsule, motion)]
        return [(row, each) for row, each in near + self._beyond if each is not None and row not in self.passing]

    def remains(self, obstacle: Obstacle, motion: Point) -> Obstacle | None:
        # An exit lets out what is half way through it, but lets nothing back in.
        exits = [each for each in self._exits if dot(motion, each.link.normal) > -1e-9]
        key = id(obstacle), sum(1 << self._exits.index(each) for each in exits)
        if key not in self._carved:  # which keeps the obstacle, so that its id stays its own
            self._carved[key] = obstacle, carved(obstacle, self._entrances + exits)
        return self._carved[key][1]

    def _far_side(self, tunnel: Tunnel, capsule: Capsule, reach: float) -> list[tuple[int, Obstacle | None]]:
        """What stands in front of a portal's partner, where it appears behind the portal."""
        link, colliders, reach = tunnel.link, self.colliders, min(reach, 2 * tunnel.depth)
        corners = np.array([link.point(corner) for corner in product(*zip(*_box(capsule, reach), strict=True))])
        low, high = corners.min(0), corners.max(0)
        found: list[tuple[int, Obstacle | None]] = []
        for row in filter(self.stops, colliders.near(low, high, self.among)):
            obstacle, back = colliders.obstacle(row, low, high), link.reverse
            if not isinstance(obstacle, Capsule):
                if len(triangles := tunnel.seen_through(_triangles(obstacle))):
                    found.append((row, Triangles(triangles)))
            elif back.height(middle(obstacle)) >= 0:
                found.append(
                    (row, Capsule(back.point(obstacle.a), back.point(obstacle.b), obstacle.radius / link.scale))
                )
        return found


def middle(capsule: Capsule) -> Vec3:
    """A capsule's centre."""
    return Vec3(*capsule.a).lerp(capsule.b, 0.5)


def tunnels_near(links: Iterable[Link], capsule: Capsule, reach: float) -> list[Tunnel]:
    """The tunnels of those of some portals that an upright capsule could get to within so many metres."""
    low, high = _box(capsule, reach)
    size = math.dist(capsule.a, capsule.b) + 2 * capsule.radius
    depth = 2.0 ** math.ceil(math.log2(1.25 * size))  # in coarse steps, so that characters share tunnels
    return [
        tunnel_of(link, depth)
        for link in links
        if all(low[axis] <= link.bounds[1][axis] and high[axis] >= link.bounds[0][axis] for axis in range(3))
    ]


def exits_around(links: Iterable[Link], capsule: Capsule) -> list[Tunnel]:
    """The tunnels behind the exits that an upright capsule is on its way out of."""
    centre = middle(capsule)
    near = tunnels_near((link.reverse for link in links), capsule, 0.0)
    return [tunnel for tunnel in near if tunnel.link.height(centre) >= 0 and tunnel.link.covers(centre)]


def carved(obstacle: Obstacle, tunnels: list[Tunnel]) -> Obstacle | None:
    """What is left of an obstacle outside some tunnels. A round one is all there or all gone."""
    if isinstance(obstacle, Capsule):
        centre = middle(obstacle)
        is_behind = any(tunnel.link.height(centre) < 0 and tunnel.link.covers(centre) for tunnel in tunnels)
        return None if is_behind else obstacle
    if not tunnels:
        return obstacle
    whole = left = _triangles(obstacle)
    for tunnel in tunnels:
        left = tunnel.carved(left)
    return obstacle if left is whole else Triangles(left)


def beside_openings(colliders: Colliders, capsule: Capsule, motion: Point, obstacle: Obstacle) -> Obstacle | None:
    """What a character that has come by this motion can have touched of an obstacle."""
    links, centre = portal_links(colliders.world).values(), middle(capsule)
    faced = [link for link in links if link.height(centre) >= 0]
    entrances = tunnels_near(faced, capsule, math.hypot(*motion) + capsule.radius)
    tunnels = entrances + exits_around(links, capsule.moved(motion, -1))
    remains = carved(obstacle, tunnels)
    if remains is obstacle or not isinstance(remains, Triangles):
        return remains
    # To walk over the threshold is not to bump into the wall.
    corners, planes = remains.corners, np.array([tunnel.link.aperture.plane for tunnel in tunnels])
    behind = ((corners @ planes[:, :3].T + planes[:, 3]).max(1, initial=0) <= SKIN).any(1)
    underfoot = corners[..., 1].max(1, initial=-math.inf) <= capsule.a[1] - capsule.radius + SKIN
    return Triangles(corners[~(behind & underfoot)])


def _box(capsule: Capsule, reach: float) -> tuple[Vec3, Vec3]:
    margin = (capsule.radius + reach,) * 3
    return Vec3(*capsule.a) - margin, Vec3(*capsule.b) + margin


def _triangles(obstacle: OrientedBox | Triangles) -> Array:
    """Counter-clockwise from outside. A flat box has only its upper side, so that what is half in it is lifted."""
    if isinstance(obstacle, Triangles):
        return np.asarray(obstacle.corners)
    axes = np.array(obstacle.axes)
    axes[2] *= np.sign(np.linalg.det(axes))
    edges, faces = axes * np.array(obstacle.half)[:, None], []
    for axis, side in product(range(3), (1, -1)):
        if obstacle.half[axis] > 1e-9 or side * axes[axis, 1] >= 0:
            across = np.array([edges[axis - 2] * side, edges[axis - 1]])
            faces.append(np.array(obstacle.center) + edges[axis] * side + _QUAD @ across)
    return np.array(faces).reshape(-1, 3, 3)
