"""`Portal`: its face shows the world from the front of its partner."""

from __future__ import annotations

from tain.components.portal import Portal
from tain.core.world import World
from tain.systems.portals.links import Link, Links
from tain.systems.scene.scene import Scene
from tain.systems.views.sources import add_subview_source
from tain.systems.views.subview import Subview


def plugin(world: World) -> None:
    """Make portals show where they lead."""
    add_subview_source(world, Portal, _portal_subviews)


def _portal_subviews(world: World, scene: Scene) -> list[Subview]:
    return world.derived(_Openings).update(world, scene)


class _Openings:
    """The subviews of a world's open portals, as they are drawn. Only those that have changed are made again."""

    def __init__(self, world: World) -> None:
        self._links = Links()
        self._subviews: dict[Link, Subview] = {}

    def update(self, world: World, scene: Scene) -> list[Subview]:
        links = self._links.update(world, scene.transforms.matrices, scene.hidden).values()
        self._subviews = {link: self._subviews.get(link) or _opening(link) for link in links}
        return list(self._subviews.values())


def _opening(link: Link) -> Subview:
    return Subview(link.aperture, link.matrix, link.exit_plane, passable=True)
