"""The chains of mirrors and portals that a watcher may be looking through, as the renderer's views are."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from tain.components.material import Material
from tain.components.reflection import Mirror
from tain.components.refraction import Glass, Water
from tain.core.maths import Array
from tain.core.record import Record
from tain.core.world import World
from tain.systems.portals.links import portal_links
from tain.systems.scene.apertures import Aperture
from tain.systems.sight.watchers import Watcher
from tain.systems.subviews.mirror import mirror_planes

MOST_WINDOWS = 4096  # in one search, as the renderer has a budget of views
_IDENTITY = np.eye(4)


class Opening(NamedTuple):
    """A mirror's face or a portal. `onward` takes a ray to the one that goes on from it; `back` undoes that."""

    aperture: Aperture
    onward: Array
    back: Array
    share: float
    is_portal: bool


class Window(NamedTuple):
    """What shows in a chain of openings: all that is in front of `bounds`, at the place given by `to_image`."""

    chain: tuple[Opening, ...]
    to_image: Array
    source: Array
    bounds: Array
    share: float


def mirror_share(mirror: Mirror) -> float:
    """How much of what it shows is reflection, in the colour that it passes best."""
    return mirror.reflectivity * max(mirror.tint.linear)


def clearness(record: Record) -> float:
    """How much of what lies behind a mesh shows through it."""
    if Glass in record or Water in record:
        return 1.0
    material = record.get(Material)
    return 0.0 if material is None else 1 - material.opacity


def openings(world: World, faintest: float, ignored: Collection[int]) -> list[Opening]:
    """The portals, and the mirrors that are bright enough."""
    found = [Opening(link.aperture, link.matrix, link.inverse, 1.0, True) for link in portal_links(world).values()]
    for face in mirror_planes(world) if world.having(Mirror) else ():
        share = mirror_share(world.get(face.entity, Mirror))
        if share and share >= faintest:
            found.append(Opening(face, face.reflection, face.reflection, share, False))
    return [each for each in found if each.aperture.entity not in ignored]


def windows(watcher: Watcher, all_openings: list[Opening], bounces: int, faintest: float) -> Iterator[list[Window]]:
    """The watcher's own view, then those in one opening, then those in two. Walls are not looked at."""
    level = [Window((), _IDENTITY, watcher.source, watcher.bounds, 1.0)]
    yield level
    if not all_openings:
        return
    planes = np.array([each.aperture.plane for each in all_openings])
    corners = np.array([np.resize(each.aperture.outline, (8, 4)) for each in all_openings])
    count = 0
    for _ in range(bounces):
        deeper = []
        for window in level:
            in_view = ((corners @ window.bounds.T).max(1) > 1e-9).all(1) & (planes @ window.source > 1e-9)
            ahead = (all_openings[number] for number in np.flatnonzero(in_view))
            deeper += [_through(window, each) for each in ahead if window.share * each.share >= faintest]
            if count + len(deeper) >= MOST_WINDOWS:
                break
        level, count = deeper, count + len(deeper)
        if level:
            yield level
        if not level or count >= MOST_WINDOWS:
            return


def _through(window: Window, opening: Opening) -> Window:
    """The part of a window that an opening fills, on its other side."""
    corners = opening.aperture.outline[:, :3]
    edges, rays = np.roll(corners, -1, 0) - corners, corners * window.source[3] - window.source[:3]
    normals = edges[:, (1, 2, 0)] * rays[:, (2, 0, 1)] - edges[:, (2, 0, 1)] * rays[:, (1, 2, 0)]
    sides = np.column_stack([normals, -(normals * corners).sum(1)])
    sides *= np.sign(sides @ opening.aperture.outline.mean(0))[:, None]
    bounds = np.vstack([window.bounds, sides, -opening.aperture.plane]) @ opening.back
    chain, share = (*window.chain, opening), window.share * opening.share
    return Window(chain, window.to_image @ opening.back, opening.onward @ window.source, bounds, share)
