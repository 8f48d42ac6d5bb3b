"""What is half way through a portal, and so shows on both sides of it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tain.components.body import Body
from tain.components.character import Character
from tain.components.mesh import Mesh
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.portals.assemblies import widen_to_assemblies
from tain.systems.portals.links import Link, leads_back
from tain.systems.portals.passages import own_centre
from tain.systems.portals.segments import first_crossing
from tain.systems.scene.cuts import carried
from tain.systems.spatial.hierarchy import hierarchy
from tain.systems.spatial.mesh_boxes import local_boxes, placed_boxes

TRAVELLERS = (Character, Body)


class Straddler(NamedTuple):
    """A thing whose centre is in front of an opening, and which reaches through it.

    Its meshes are drawn where they are, less what is behind `link.aperture.plane`; and again moved by `link.matrix`,
    less what is behind `link.exit_plane`.

    Attributes:
        entity: The one that portals move.
        link: A portal's, or the `reverse` of one if it is coming out of an exit that is no portal.
        meshes: The entities with visible meshes among it and its descendants.
    """

    entity: Entity
    link: Link
    meshes: tuple[Entity, ...]


def straddlers(world: World, links: Mapping[Entity, Link], matrices: Array, hidden: Array) -> list[Straddler]:
    """All that straddles some portals at these world matrices, such as a frame's, in id order and each at most once."""
    if not links or not any(world.having(kind) for kind in TRAVELLERS):
        return []
    count = world.row_count
    travels = np.logical_or.reduce([world.table(kind).present[:count] for kind in TRAVELLERS])
    shown = world.table(Mesh).present[:count] & ~hidden[:count]
    rows = np.flatnonzero(hierarchy(world).pass_down(travels.copy()) & shown)
    boxes, placed = local_boxes(world).take(rows, 2), matrices.take(rows, 2)
    low, high = placed_boxes(boxes, placed)
    widen_to_assemblies(world, rows, low, high)
    exits = [link.reverse for link in links.values() if not leads_back(links, link)]
    found: dict[Entity, Straddler] = {}
    for link in (*links.values(), *exits):
        least, greatest = np.array(link.bounds)[..., None]
        near = np.flatnonzero(((low <= greatest) & (high >= least)).all(0))
        if not len(near):
            continue
        along = np.einsum("i,ijn->jn", link.aperture.plane[:3], placed[..., near])
        heights = (along[:3] * boxes[0][:, near]).sum(0) + along[3] + link.aperture.plane[3]
        reaching = near[heights < (np.abs(along[:3]) * boxes[1][:, near]).sum(0)]
        for mesh in world.row_entities[rows[reaching]].tolist():
            record = next(each for each in map(world.record, world.lineage(Entity(mesh))) if travels[each.row])
            centre = (matrices[..., record.row] @ (*own_centre(record), 1)).tolist()
            if record.entity not in found and link.height(centre) >= -1e-9 and link.covers(centre):
                meshes = [each for each in world.family([record.entity]) if shown[world.record(each).row]]
                found[record.entity] = Straddler(record.entity, link, tuple(meshes))
    return [found[entity] for entity in sorted(found)]


def carried_camera(world: World, links: Mapping[Entity, Link], camera: Entity, matrices: Array) -> Array:
    """A camera's matrix. One that is fixed to a traveller goes through a portal between it and that one's centre."""
    own = matrices[..., world.record(camera).row]
    lineage = map(world.record, world.lineage(camera)) if links else ()
    carrier = next((each for each in lineage if any(kind in each for kind in TRAVELLERS)), None)
    if carrier is None:
        return own
    centre = matrices[..., carrier.row] @ (*own_centre(carrier), 1)
    crossing = first_crossing(links.values(), centre.tolist(), own[:, 3].tolist())
    return own if crossing is None else carried(crossing.link.matrix, own)
