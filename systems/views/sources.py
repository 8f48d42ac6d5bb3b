"""Where subviews come from: a plugin offers them for the entities that have its component."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple, cast

from tain.core.world import World
from tain.systems.scene.scene import Scene
from tain.systems.views.settings import FrameSettings
from tain.systems.views.subview import Subview

SubviewSource = Callable[[World, Scene], Iterable[Subview]]


class _SourceFor(NamedTuple):
    """Names a service. Each kind has its own, so that a live edit replaces a level's sources and leaves the others."""

    kind: type


def add_subview_source(world: World, kind: type, source: SubviewSource) -> None:
    """Have `source(world, scene)` offer the subviews of the meshes that have a component of this type.

    It is called for every frame in which there are any, and must not change the world. It finds their faces with
    `scene.apertures(world, kind)`, and where any entity is drawn with `scene.matrix_of(world, entity)`.
    """
    if not isinstance(kind, type):
        raise TypeError(f"add_subview_source needs a component's class, not {kind!r}")
    if not callable(source):
        raise TypeError(f"a source of subviews is a function (world, scene), not {source!r}")
    world.provide(cast(Any, _SourceFor(kind)), source)


def subview_sources(world: World) -> dict[type, SubviewSource]:
    """The source for each kind of component in use that has one, in the order that they were added."""
    services = world.features("service").items()
    return {name.kind: source for name, source in services if type(name) is _SourceFor and world.having(name.kind)}


class SubviewSet:
    """The subviews that were offered for a frame.

    Attributes:
        subviews: Those, without what the frame's settings switch off.
        dims_by_blending: Whether any is drawn in place at its full share, and dimmed afterward.
        changes_lengths: Whether any scales what it shows.
        gloss_maps: The gloss map of each entity that has one.
    """

    def __init__(self, offered: list[Subview], settings: FrameSettings) -> None:
        self.offered, self.settings = offered, settings
        for subview in offered:
            if not isinstance(subview, Subview):
                raise TypeError(f"a source of subviews gives Subview values, not {subview!r}")
        self.subviews = [_with_settings(subview, settings) for subview in offered]
        in_place = [subview.composite for subview in self.subviews if not subview.composite.reads_picture]
        self.dims_by_blending = any(composite.gloss_map or composite.fresnel for composite in in_place)
        self.changes_lengths = not all(each.keeps_lengths and each.index_ratio == 1 for each in self.subviews)
        self.gloss_maps = {
            subview.aperture.entity: gloss_map
            for subview in self.subviews
            if (gloss_map := subview.composite.gloss_map)
        }


def _with_settings(subview: Subview, settings: FrameSettings) -> Subview:
    composite = subview.composite
    if not settings.fades:
        composite = composite._replace(fade_distance=0.0)
    if not settings.gloss_maps:
        composite = composite._replace(gloss_map=None)
    return subview if composite is subview.composite else replace(subview, composite=composite)
