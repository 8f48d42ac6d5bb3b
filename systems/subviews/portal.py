"""`Portal`: its face shows the world from the front of its partner, and what is half way shows on both sides."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from tain.components.portal import Portal
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.portals.links import Link, Links
from tain.systems.portals.passages import own_centre
from tain.systems.portals.segments import first_crossing
from tain.systems.portals.straddling import TRAVELLERS, straddlers
from tain.systems.scene.cuts import Cut, Cutter, carried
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
        """A camera that is fixed to a traveller goes through a portal which lies between it and that one's centre."""
        own = super().camera_matrix(world, camera, matrices)
        lineage = map(world.record, world.lineage(camera)) if world.having(Portal) else ()
        carrier = next((each for each in lineage if any(kind in each for kind in TRAVELLERS)), None)
        if carrier is None:
            return own
        centre = matrices[..., carrier.row] @ (*own_centre(carrier), 1)
        crossing = first_crossing(world.derived(_drawn_links).current.values(), centre.tolist(), own[:, 3].tolist())
        return own if crossing is None else carried(crossing.link.matrix, own)
