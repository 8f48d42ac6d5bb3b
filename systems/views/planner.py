"""Grows the tree of views through flat mirrors: culled, narrowed at each bounce, and within a budget."""

from __future__ import annotations

import heapq
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from tain.assets.faces import MOST_CORNERS
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.systems.reflection import MirrorPlane
from tain.systems.views import outline
from tain.systems.views.finish import Finish
from tain.systems.views.view import EVERYWHERE, WHITE, Lens, Light, View

SLACK = 1e-4  # metres that a reflection reaches behind its mirror, so that no crack shows where things touch it
_CLOSEST = 2e-3  # metres
_FAINTEST = 0.5 / (255 * 12.92)  # the linear light that takes black halfway to the next 8-bit value
_SMALLEST = 1e-3  # pixels
_FADE_BAND = 2.0  # views up to this many times the size of the first one dropped are partly faded
_REMEMBERED = 32  # plans, so that cameras and chrome that hold still are not planned for again
_ORTHOGRAPHIC_REACH = 10  # times an orthographic camera's `far`, that its mirrors see
_MANY = 6  # mirrors, from which it pays to reject most of them with numpy first


@dataclass(slots=True, eq=False)
class _Node:
    lines: Array  # takes a point to clip-space x, y and w, and to its height above the plane that the view starts from
    rays: Array
    level: int = 0
    share: float = 1.0
    mirror: MirrorPlane | None = None
    corners: list[tuple[float, float]] = field(default_factory=list)
    area: float = 1.0
    nearest: float = 0.0
    children: list[_Node] = field(default_factory=list)


class Planner:
    """Plans views through one set of mirrors. `reach` bounds the distance between any two points of the scene."""

    def __init__(
        self, planes: Sequence[MirrorPlane], finishes: Mapping[Entity, Finish], clipping: str, reach: float
    ) -> None:
        self.finishes, self.clipping, self.reach = finishes, clipping, reach
        self.shares = {entity: finish.most_share * max(finish.tint) for entity, finish in finishes.items()}
        self.mirrors = [plane for plane in planes if self.shares[plane.entity] > 0]
        self.planes = np.array([mirror.plane for mirror in self.mirrors]).reshape(-1, 4)
        most = max((len(mirror.outline) for mirror in self.mirrors), default=MOST_CORNERS)
        padded = [mirror.outline.take(range(most), 0, mode="clip") for mirror in self.mirrors]
        self.corners = np.array(padded).reshape(-1, 4)
        self._plans: dict[tuple[object, ...], View] = {}

    def clear_of_mirrors(self, placement: Array) -> Array:
        """A camera's matrix, moved off any mirror so close that 32-bit floats could not tell its sides apart."""
        heights = self.planes[:, :3] @ placement[:3, 3] + self.planes[:, 3]
        for plane, height in zip(self.planes, heights.tolist(), strict=True):
            if 1e-7 < height < _CLOSEST:
                placement = placement.copy()
                placement[:3, 3] += plane[:3] * (_CLOSEST - height)
        return placement

    def plan(self, lens: Lens, bounces: int, budget: int, weight: Light = WHITE, unseen: Sequence[int] = ()) -> View:
        """The view through a lens, with at most `budget` mirror views below it. The lens ignores `unseen` entities."""
        key = (lens, bounces, budget, weight, tuple(unseen))
        if key not in self._plans:
            if len(self._plans) >= _REMEMBERED:
                del self._plans[next(iter(self._plans))]
            self._plans[key] = self._grow(lens, bounces, budget, weight, unseen)
        return self._plans[key]

    def _grow(self, lens: Lens, bounces: int, budget: int, weight: Light, unseen: Sequence[int]) -> View:
        if not (self.mirrors and bounces and budget):
            return lens.view(weight)
        root = _Node(lens.matrix.take((0, 1, 3, 3), 0), lens.rays)
        root.lines[3] = lens.front
        # An orthographic camera starts at its near plane; one in perspective sees a mirror right up to the eye.
        root.lines[3, 3] -= lens.near if lens.orthographic else 1e-7
        order = count()
        waiting: list[tuple[float, int, _Node, _Node]] = []
        node, smallest = root, _SMALLEST / (lens.size[0] * lens.size[1])
        for _ in range(budget + 1):
            if node.level < bounces:
                for child in self._seen_from(node, lens.orthographic, smallest, unseen if node is root else ()):
                    heapq.heappush(waiting, (-child.area, next(order), child, node))
            if not waiting or not budget:
                break
            _, _, node, parent = heapq.heappop(waiting)
            self._enter(node)
            parent.children.append(node)
            budget -= 1
        cut = -waiting[0][0] if waiting else 0.0
        return lens.view(weight, self._views_below(root, lens, weight, cut))

    def _seen_from(self, node: _Node, orthographic: bool, smallest: float, unseen: Sequence[int]) -> list[_Node]:
        """The mirrors that show inside a view's outline, not yet entered."""
        facing = self.planes @ (-node.rays[:, 2] if orthographic else node.rays[:, 3]) > 1e-9
        points = (self.corners @ node.lines.T).reshape(len(self.mirrors), -1, 4)
        edges = outline.edges_of(node.corners) if node.level else outline.SCREEN
        if len(self.mirrors) >= _MANY:
            sides = np.array([(*edge, 0) for edge in edges] + [(0, 0, 0, 1)])
            facing &= (points @ sides.T).max(1).min(1) > 0
        seen = []
        for index in facing.nonzero()[0].tolist():
            mirror = self.mirrors[index]
            share = node.share * self.shares[mirror.entity]
            polygon = points[index, : len(mirror.outline)].tolist()
            beside = node.level and max([point[3] for point in polygon]) < SLACK  # in the plane just looked through
            if share < _FAINTEST or beside or mirror.entity in unseen:
                continue
            clipped = outline.clip(polygon, edges)
            corners, area = outline.project(clipped)
            if area > smallest:
                nearest = min([point[3] for point in clipped])
                seen.append(_Node(node.lines, node.rays, node.level + 1, share, mirror, corners, area, nearest))
        return [child for child in seen if not self._hidden(child, seen, orthographic)] if len(seen) > 1 else seen

    def _hidden(self, node: _Node, siblings: list[_Node], orthographic: bool) -> bool:
        """Whether another mirror stands in front of all that shows of this one."""
        for other in siblings:
            blocker = other.mirror
            if other is node or other.area < node.area * (1 - 1e-9) or blocker is None or node.mirror is None:
                continue
            solid = blocker.fills_outline and self.finishes[blocker.entity].alpha == "opaque"
            if solid and outline.covers(outline.edges_of(other.corners), node.corners):
                near, far = (blocker.plane @ node.rays).tolist(), (node.mirror.plane @ node.rays).tolist()
                if all(
                    _distance(near, x, y, orthographic) < _distance(far, x, y, orthographic) - SLACK
                    for x, y in node.corners
                ):
                    return True
        return False

    @staticmethod
    def _enter(node: _Node) -> None:
        """Turn a node from its parent's point of view to its own."""
        assert node.mirror is not None
        reflection = node.mirror.reflection
        node.lines, node.rays = node.lines @ reflection, reflection @ node.rays
        node.lines[3] = node.mirror.plane

    def _views_below(self, parent: _Node, lens: Lens, weight: Light, cut: float) -> tuple[View, ...]:
        views = []
        for node in sorted(parent.children, key=lambda child: child.nearest):
            assert node.mirror is not None
            finish = self.finishes[node.mirror.entity]
            strength = min((node.area / cut - 1) / (_FADE_BAND - 1), 1.0) if cut else 1.0
            if strength <= 0:
                continue
            share, (red, green, blue) = finish.most_share * strength, finish.tint
            own = (weight[0] * red * share, weight[1] * green * share, weight[2] * blue * share)
            own = WHITE if finish.needs_layer else own
            matrix, clip_plane, near = self._project(node, lens)
            views.append(
                View(
                    matrix,
                    node.rays,
                    node.mirror.plane,
                    _scissor(node.corners, lens.size),
                    lens.orthographic,
                    clip_plane,
                    node.level,
                    node.mirror,
                    strength,
                    own,
                    self._views_below(node, lens, own, cut) if node.children else (),
                    near,
                )
            )
        return tuple(views)

    def _project(self, node: _Node, lens: Lens) -> tuple[Array, Array, float]:
        """A mirror view's matrix, whose depth has no far end, the clip plane that it still needs, and its `near`."""
        x, y, w, (a, b, c, d) = node.lines.tolist()
        plane = (a, b, c, d + SLACK)
        right, up, ahead, eye = (node.lines[3] @ node.rays).tolist()
        oblique, near = self.clipping == "oblique", 0.0
        if lens.orthographic:
            # Its depth is spread evenly, so one thing very far off must not stretch it without end.
            span = min(self.reach, _ORTHOGRAPHIC_REACH * (lens.far or math.inf)) + 1
            if oblique:
                depth = [2 * part / span for part in plane]
                depth[3] -= 1
            else:
                assert node.mirror is not None
                depth = (np.append(node.rays[:3, 2], -node.rays[:, 2] @ node.mirror.outline[0]) / span).tolist()
        else:
            # Depth is height / w, which is 0 on the mirror and grows along every ray toward that ray's slope.
            steepest = 1.001 * max([right * x + up * y + ahead for x, y in node.corners] + [1e-6])
            steepest += 4 * (abs(right) / lens.size[0] + abs(up) / lens.size[1])
            # That is as precise as a near plane at -eye / steepest, which is too little with the eye on the mirror.
            oblique = oblique and -eye > 0.25 * lens.near * steepest
            if oblique:
                depth = [2 * part / steepest - along for part, along in zip(plane, w, strict=True)]
                near = -eye / steepest
            else:
                depth = [*w[:3], w[3] - 2 * lens.near]
        return np.array((x, y, depth, w)), EVERYWHERE if oblique or self.clipping == "off" else np.array(plane), near


def _distance(plane: list[float], x: float, y: float, orthographic: bool) -> float:
    """How far along the ray of a pixel a plane lies, given as its product with the view's rays."""
    right, up, ahead, origin = plane
    across = right * x + up * y
    return -(origin + across) / ahead if orthographic else -origin / min(across + ahead, -1e-12)


def _scissor(corners: list[tuple[float, float]], size: tuple[int, int]) -> tuple[int, int, int, int]:
    xs, ys = zip(*corners, strict=True)
    width, height = size
    left, bottom = max(math.floor((min(xs) + 1) / 2 * width), 0), max(math.floor((min(ys) + 1) / 2 * height), 0)
    right, top = min(math.ceil((max(xs) + 1) / 2 * width), width), min(math.ceil((max(ys) + 1) / 2 * height), height)
    return left, bottom, max(right - left, 0), max(top - bottom, 0)
