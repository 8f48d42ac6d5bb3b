"""What each view of a visible set draws, slab by slab."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from tain.systems.scene.scene import Scene
from tain.systems.views.culling import Draw, VisibleSet, draws, remember
from tain.systems.views.depth import depth_slices, may_need_slabs, slabs_of
from tain.systems.views.view import View


@dataclass(slots=True)
class DrawList:
    """A view, or one of its slabs, with its range of depth and what there is to draw in it."""

    view: View
    depths: tuple[float, float]
    draws: list[Draw]


class DrawLists:
    """It may be shared between frames, so do not change it.

    Attributes:
        draws: For each view, all that it draws.
        slabs: For each view, its slabs from near to far, or else just itself.
        views: Those of all the slabs, in that order.
    """

    def __init__(self, draws: dict[View, list[Draw]], slabs: dict[View, list[DrawList]]) -> None:
        self.draws, self.slabs = draws, slabs
        self.views = tuple([slab.view for its in slabs.values() for slab in its])
        self._trees: dict[View, Hashable] = {}

    def of_tree(self, root: View) -> Hashable:
        """A value that is equal for two trees if they draw the same through the same places among the `views`."""
        if root not in self._trees:
            slabs = [slab for view in root.walk() for slab in self.slabs[view]]
            self._trees[root] = self.views.index(slabs[0].view), *[(slab.view, *slab.draws) for slab in slabs]
        return self._trees[root]


def draw_lists(scene: Scene, visible: VisibleSet, bounces: int, also: Callable[[View], float]) -> DrawLists:
    """Slabs reach as far as a view's meshes, and `also` to a distance that is given for it."""
    uncut, slices = _uncut(scene, visible, bounces), depth_slices(bounces)
    cut = {}
    for number, view in enumerate(visible.views):
        depths = slices[view.level]
        if not may_need_slabs(scene, view, depths):
            continue
        if slabs := slabs_of(scene, view, visible.seen[number], depths, also(view)):
            lists = draws(scene, np.array([slab.seen for slab in slabs]))
            cut[view] = [DrawList(slab.view, slab.depths, its) for slab, its in zip(slabs, lists, strict=True)]
    return DrawLists(uncut.draws, uncut.slabs | cut) if cut else uncut


def _uncut(scene: Scene, visible: VisibleSet, bounces: int) -> DrawLists:
    key = (visible.seen.tobytes(), bounces, *visible.views)
    lists: DrawLists | None = scene.draw_lists.get(key)
    if lists is None:
        slices, by_view = depth_slices(bounces), dict(zip(visible.views, draws(scene, visible.seen), strict=True))
        lists = DrawLists(by_view, {view: [DrawList(view, slices[view.level], its)] for view, its in by_view.items()})
        remember(scene, key, lists)
    return lists
