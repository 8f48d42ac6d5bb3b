"""Widgets that follow entities: where in the window they all are, at once."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from tain.components.form import Control
from tain.components.transform import Transform
from tain.core.maths import Array
from tain.core.schedule import only_with
from tain.core.world import World
from tain.systems.interface.box import Box
from tain.systems.interface.layout import KINDS, full_layout
from tain.systems.portals.links import portal_links
from tain.systems.portals.straddling import carried_camera
from tain.systems.spatial.transforms import hidden_rows, world_matrices
from tain.systems.views.camera import active_cameras, camera_lens, default_camera, viewport_box
from tain.systems.views.view import Box as Viewport
from tain.systems.views.view import Lens


class Targets:
    """What some groups of boxes follow, as arrays."""

    def __init__(self, world: World, groups: list[list[Box]]) -> None:
        self.groups = groups
        roots = [boxes[0].widget for boxes in groups]
        self._entities = [root.follow or 0 for root in roots]
        self._offsets = np.array([root.follow_offset for root in roots]).reshape(-1, 3).T
        self._reaches = np.array([root.reach or math.inf for root in roots])
        self._orders = np.array([root.order for root in roots])
        self._rows, self._stamp = np.zeros(0, int), object()

    def project(
        self, world: World, matrices: Array, lens: Lens, viewport: Viewport, size: tuple[int, int]
    ) -> tuple[Array, Array]:
        """The groups that show, back to front, and each group's place from the top left of a picture of `size`."""
        if self._stamp != (stamp := world.member_stamp(Transform)):
            records = map(world.find, self._entities)
            self._rows = np.array([each.row if each and Transform in each else -1 for each in records], int)
            self._stamp = stamp
        rows = self._rows
        points = matrices[:, 3, rows] + self._offsets
        x, y, z, w = lens.matrix[:, :3] @ points + lens.matrix[:, 3:]
        distances = np.linalg.norm(points - lens.rays[:3, 3:], axis=0)
        shown = (rows >= 0) & ~hidden_rows(world)[rows] & (w > 0) & (z > -w) & (distances <= self._reaches)
        w = np.where(shown, w, 1)
        left, bottom, width, height = viewport
        if (width, height) != size:  # or it would stray into another player's picture
            shown &= (np.abs(x) <= w) & (np.abs(y) <= w)
        places = np.stack([left + width * (1 + x / w) / 2, size[1] - bottom - height * (1 + y / w) / 2], 1)
        order = np.lexsort((-distances, self._orders))
        return order[shown[order]], places


class _Worked:
    """The groups that have a control, which steps must find."""

    def __init__(self, world: World) -> None:
        self.among: object = None
        self.targets = Targets(world, [])


def boxes_in_reach(world: World) -> list[Box]:
    """Back to front, what the player can point at: all that is fixed, over the tags that have a control."""
    boxes, tags = full_layout(world, world.input.window_size)
    if not tags:
        return boxes
    known = world.derived(_Worked)
    if known.among is not tags:
        worked = [group for group in tags if any(isinstance(box.widget, Control) for box in group)]
        known.among, known.targets = tags, Targets(world, worked)
    return moved_boxes(world, known.targets) + boxes


def moved_boxes(world: World, targets: Targets) -> list[Box]:
    """Copies of the boxes that show, at the places where a step sees them."""
    if not targets.groups:
        return []
    size, matrices = (max(world.input.window_size[0], 1), max(world.input.window_size[1], 1)), world_matrices(world)
    if cameras := active_cameras(world):
        camera, placement = cameras[0][1], carried_camera(world, portal_links(world), cameras[0][0], matrices)
    else:
        camera, transform = default_camera(world, size[0] / size[1])
        placement = transform.world_matrix
    viewport = viewport_box(camera, size)
    lens = camera_lens(camera, placement, viewport[2:], viewport[2] / viewport[3])
    order, places = targets.project(world, matrices, lens, viewport, size)
    copies: dict[Box | None, Box] = {}
    for index, (right, down) in zip(order.tolist(), places[order].tolist(), strict=True):
        for box in targets.groups[index]:
            copies[box] = replace(box, left=box.left + right, top=box.top + down, parent=copies.get(box.parent))
    return list(copies.values())


class _Swept:
    def __init__(self, world: World) -> None:
        self.members: object = None
        self.followed: list[tuple[int, int]] = []
        self.transforms: object = None


@only_with(*KINDS)
def despawn_orphans(world: World, dt: float) -> None:
    """Despawn the widgets that were made to follow an entity which has gone."""
    known, members = world.derived(_Swept), world.member_stamp(*KINDS)
    if known.members != members:
        widgets = ((entity, widget.follow) for kind in KINDS for entity, (widget,) in world.query(kind))
        known.followed = [(entity, target) for entity, target in widgets if target is not None]
    transforms = world.member_stamp(Transform)
    if (known.members, known.transforms) != (members, transforms):
        known.members, known.transforms = members, transforms
        for entity, target in known.followed:
            orphan = world.find(entity) if world.find(target) is None else None
            if orphan and not any(orphan[kind].roams for kind in KINDS if kind in orphan):
                world.despawn(orphan.entity)
