"""Each open portal as a value: its aperture, its partner, and the map between them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tain.assets.geometry import Geometry
from tain.components.mesh import Mesh
from tain.components.portal import Portal, check_portal_mesh, partner_of
from tain.components.transform import Hidden, Parent, Transform
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.record import Record
from tain.core.vector import Vec3, VecLike
from tain.core.world import World
from tain.systems.scene.apertures import Aperture, Apertures
from tain.systems.spatial.transforms import hidden_rows, world_matrices

_HALF_TURN = np.diag([-1.0, 1.0, -1.0, 1.0])
_EDGE_SLACK = 1e-9  # as a share of a triangle, so that nothing slips between two


@dataclass(frozen=True, eq=False)
class Link:
    """An open portal, in world space. The same object stands for it until it or its partner changes.

    Attributes:
        aperture: Its front: `plane` and `outline`.
        partner: The entity that it leads to, which need not be a portal.
        matrix: The 4x4 map M_to · Ry(180°) · M_own⁻¹, from behind the portal to the front of its partner.
        placement: M_own.
        geometry: The opening's exact shape, in its own space.
        backward: Whether this is the `reverse` of a portal's link.
    """

    aperture: Aperture
    partner: Entity
    matrix: Array
    placement: Array
    geometry: Geometry
    backward: bool = False

    @property
    def portal(self) -> Entity:
        """The entity with the `Portal`."""
        return self.aperture.entity

    @cached_property
    def inverse(self) -> Array:
        """The map from the front of the partner to behind the portal."""
        return np.linalg.inv(self.matrix)

    @cached_property
    def exit_plane(self) -> Array:
        """The plane that things come out of, facing the way that they go."""
        plane = -self.aperture.plane @ self.inverse
        return np.asarray(plane / np.linalg.norm(plane[:3]))

    @cached_property
    def reverse(self) -> Link:
        """The way back from the exit, whether or not a portal leads there. Its `portal` is still this one."""
        outline = (self.aperture.outline @ self.matrix.T)[::-1]
        aperture = replace(self.aperture, plane=self.exit_plane, outline=outline)
        placement = self.matrix @ self.placement
        return Link(aperture, self.partner, self.inverse, placement, self.geometry, not self.backward)

    def undoes(self, other: Link) -> bool:
        """Whether going through the other and then through this leaves everything where it was."""
        return bool(np.allclose(self.matrix, other.inverse, rtol=1e-9, atol=1e-6))

    @cached_property
    def scale(self) -> float:
        """How many times longer the map makes things: the mean, if it stretches them unevenly."""
        return math.cbrt(abs(np.linalg.det(self.matrix)))

    @cached_property
    def normal(self) -> Vec3:
        """The way that its front faces, at length 1."""
        return Vec3(*self._plane[:3])

    @cached_property
    def bounds(self) -> tuple[Vec3, Vec3]:
        """The least and greatest corners of a box around the aperture."""
        corners = self.aperture.outline[:, :3]
        return Vec3(*corners.min(0).tolist()), Vec3(*corners.max(0).tolist())

    def height(self, point: VecLike) -> float:
        """How far a point is in front of the portal's plane."""
        (a, b, c, d), (x, y, z) = self._plane, point
        return a * x + b * y + c * z + d

    def point(self, point: VecLike) -> Vec3:
        """Where the map takes a point."""
        x, y, z = point
        return Vec3(*[a * x + b * y + c * z + d for a, b, c, d in self._rows])

    def vector(self, vector: VecLike) -> Vec3:
        """What the map makes of a direction or a velocity, scale included."""
        x, y, z = vector
        return Vec3(*[a * x + b * y + c * z for a, b, c, _ in self._rows])

    def covers(self, point: VecLike) -> bool:
        """Whether a point is in the opening, or straight in front of it or behind it."""
        foot = Vec3(*point) - self.normal * self.height(point)
        if not all(low - 1e-6 <= at <= high + 1e-6 for low, high, at in zip(*self.bounds, foot, strict=True)):
            return False
        return bool(((self._weights @ (*foot, 1.0)).min(1) >= -_EDGE_SLACK).any())

    @cached_property
    def _plane(self) -> tuple[float, ...]:
        return tuple(self.aperture.plane.tolist())

    @cached_property
    def _rows(self) -> list[list[float]]:
        return list(self.matrix[:3].tolist())

    @cached_property
    def _weights(self) -> Array:
        """For each triangle, the 3x4 matrix from a point in the plane to its barycentric coordinates."""
        (face,) = self.geometry.faces or ()
        corners = self.geometry.vertices[self.geometry.triangles[face.triangles]].astype(float)
        corners[..., 2] = 1
        return np.asarray(np.linalg.inv(corners.transpose(0, 2, 1)) @ np.linalg.inv(self.placement)[[0, 1, 3]])


class Links:
    """Keeps the links of a world's portals, working out again only those that changed.

    A portal is open if it is visible and has a partner, and neither has been scaled to nothing.
    """

    def __init__(self, world: World | None = None) -> None:
        self.current: dict[Entity, Link] = {}
        self._apertures = Apertures(Portal)
        self._keys: dict[Entity, tuple[Aperture, Entity, bytes]] = {}

    def update(self, world: World, matrices: Array, hidden: Array) -> dict[Entity, Link]:
        """The links for these world matrices, such as a frame's: the same dict as last time if none has changed."""
        links, keys = {}, {}
        for aperture in self._apertures.update(world, matrices, hidden):
            record = world.record(aperture.entity)
            partner = partner_of(record, record[Portal].to)
            if aperture.back or partner is None:
                continue
            own, other = matrices[..., record.row], matrices[..., partner.row]
            key = keys[record.entity] = (aperture, partner.entity, other.tobytes())
            if key == self._keys.get(record.entity):
                link = self.current.get(record.entity)
            else:
                link = _link(record, aperture, partner.entity, own, other)
            if link is not None:
                links[record.entity] = link
        self._keys = keys
        if links != self.current:
            self.current = links
        return self.current


def _link(record: Record, aperture: Aperture, partner: Entity, own: Array, other: Array) -> Link | None:
    geometry = record[Mesh].geometry
    check_portal_mesh(geometry)
    if not all(1e-30 <= abs(np.linalg.det(matrix[:, :3])) < np.inf for matrix in (own, other)):
        return None
    own, other = (np.vstack([matrix, (0, 0, 0, 1)]) for matrix in (own, other))
    return Link(aperture, partner, other @ _HALF_TURN @ np.linalg.inv(own), own, geometry)


class _LinksNow:
    def __init__(self, world: World) -> None:
        self.links = Links()
        self.stamp: object = None


def portal_links(world: World) -> dict[Entity, Link]:
    """Each open portal's link as of now, by its entity, in id order. Do not change the dict."""
    if not world.having(Portal):
        return {}
    now = world.derived(_LinksNow)
    partners = [None if portal.to is None else world.find(portal.to) for _, (portal,) in world.query(Portal)]
    stamp = (world.stamp(Transform, Parent, Mesh, Hidden, Portal), [each and each.entity for each in partners])
    if stamp != now.stamp:
        now.links.update(world, world_matrices(world), hidden_rows(world))
        now.stamp = stamp
    return now.links.current


def leads_back(links: Mapping[Entity, Link], link: Link) -> bool:
    """Whether a portal's partner is an open portal that leads to it."""
    return link.partner in links and links[link.partner].partner == link.portal
