"""`Portal`: its face shows the world from the front of its partner, and what is half way shows on both sides."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from tain.components.portal import Portal
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.portals.links import Link, Links
from tain.systems.portals.straddling import carried_camera, straddlers
from tain.systems.scene.cuts import Cut, Cutter
from tain.systems.scene.scene import Scene
from tain.systems.spatial.transforms import hidden_rows
from tain.systems.views.sources import add_subview_source
from tain.systems.views.subview import Subview


def plugin(world: World) -> None:
    """Make portals show where they lead."""
    add_subview_source(world, Portal, _portal_subviews)
    world.provide(Cutter, _PortalCutter())


def _drawn_links(world: World) -> Links:
    """Those of the last frame, which in a window lies between two steps."""
    return Links()


def _portal_subviews(world: World, scene: Scene) -> list[Subview]:
    links = world.derived(_drawn_links).update(world, scene.transforms.matrices, scene.hidden)
    return [_opening(link) for link in links.values()]


@lru_cache(maxsize=1024)
def _opening(link: Link) -> Subview:
    return Subview(link.aperture, link.matrix, link.exit_plane, passable=True)


@lru_cache(maxsize=64)
def _cut(link: Link) -> Cut:
    return Cut(link.aperture.plane, link.matrix, link.exit_plane)


class _PortalCutter(Cutter):
    def cuts(self, world: World, matrices: Array) -> Mapping[Entity, Cut]:
        if not world.having(Portal):
            return {}
        hidden = hidden_rows(world)
        links = world.derived(_drawn_links).update(world, matrices, hidden)
        return {mesh: _cut(each.link) for each in straddlers(world, links, matrices, hidden) for mesh in each.meshes}

    def camera_matrix(self, world: World, camera: Entity, matrices: Array) -> Array:
        return carried_camera(
            world, world.derived(_drawn_links).current if world.having(Portal) else {}, camera, matrices
        )
