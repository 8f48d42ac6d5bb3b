"""Grows the tree of views through subviews: culled, narrowed at each aperture, and within a budget."""

from __future__ import annotations

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from tain.assets.faces import MOST_CORNERS
from tain.core.entity import Entity
from tain.core.maths import Array
from tain.systems.views import outline
from tain.systems.views.legs import Legs, legs_through
from tain.systems.views.oblique import SLACK, subview_projection
from tain.systems.views.refraction import refracted
from tain.systems.views.sources import SubviewSet
from tain.systems.views.subview import Subview
from tain.systems.views.view import WHITE, Lens, Light, View

_CLOSEST = 2e-3  # metres that an eye keeps from an aperture
_IN_PLANE = 1e-7  # metres
_FAINTEST = 0.5 / (255 * 12.92)  # the linear light that takes black halfway to the next 8-bit value
_SMALLEST = 1e-3  # pixels
_FADE_BAND = 2.0  # views up to this many times the size of the first one dropped are partly faded
_REMEMBERED = 32  # plans, so that cameras and chrome that hold still are not planned for again
_MANY = 6  # subviews, from which it pays to reject most of them with numpy first


@dataclass(slots=True, eq=False)
class _Node:
    """A view while the tree grows."""

    lines: Array  # takes a point to clip-space x, y and w, and to its height above the plane that the view starts from
    rays: Array
    edges: list[outline.Edge]  # of its outline on the screen
    level: int = 0
    share: float = 1.0  # the most of a pixel that it can make up
    legs: Legs = ()
    candidates: list[_Candidate] = field(default_factory=list)
    children: list[tuple[_Candidate, _Node]] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class _Candidate:
    """A subview as its parent sees it."""

    subview: Subview
    parent: _Node
    share: float
    corners: list[tuple[float, float]]  # of what shows of its aperture
    area: float  # as a share of the screen
    nearest: float
    _edges: list[outline.Edge] | None = None

    def edges(self) -> list[outline.Edge]:
        """Those of its corners."""
        self._edges = self._edges or outline.edges_of(self.corners)
        return self._edges

    def entered(self, has_children: bool, orthographic: bool) -> _Node:
        """The view into it."""
        if self.subview.index_ratio != 1:
            self.subview = refracted(self.subview, self.parent.rays, self.corners, orthographic)
        parent, subview = self.parent, self.subview
        lines = parent.lines.dot(subview.inverse)
        lines[3] = subview.clip_plane
        edges = self.edges() if has_children else []
        legs = legs_through(subview, parent.legs, parent.rays, orthographic)
        return _Node(lines, subview.transform.dot(parent.rays), edges, parent.level + 1, self.share, legs)


class Planner:
    """Plans views through one set of subviews.

    `alphas` has "opaque", "cutout" or "blend" for each entity that has an aperture, and `reach` bounds the distance
    between any two points of the scene.
    """

    def __init__(self, offered: SubviewSet, alphas: Mapping[Entity, str], reach: float) -> None:
        self.offered, self.alphas, self.reach = offered, alphas, reach
        shares = [(each, each.composite.most_share * max(each.composite.tint)) for each in offered.subviews]
        self._subviews = [subview for subview, share in shares if share > 0]
        self._shares = [share for _, share in shares if share > 0]
        apertures = [subview.aperture for subview in self._subviews]
        self._planes = np.array([aperture.plane for aperture in apertures]).reshape(-1, 4)
        most = max((len(aperture.outline) for aperture in apertures), default=MOST_CORNERS)
        padded = [aperture.outline.take(range(most), 0, mode="clip") for aperture in apertures]
        self._corners = np.array(padded).reshape(-1, most, 4).swapaxes(0, 1).reshape(-1, 4)  # all first ones first
        self._plans: dict[tuple[object, ...], View] = {}
        self._eye: list[float] = []
        self._close: list[int] = []  # the apertures whose planes it is close to

    def clear_of_apertures(self, placement: Array) -> Array:
        """A camera's matrix, moved off any aperture so close that 32-bit floats could not tell its sides apart."""
        if not self._subviews:
            return placement
        if (eye := placement[:3, 3].tolist()) != self._eye:
            heights = self._planes.dot((*eye, 1.0))
            self._eye, self._close = eye, (np.abs(heights) < _CLOSEST).nonzero()[0].tolist()
        for index in self._close:
            plane = self._planes[index]
            height = plane[:3] @ placement[:3, 3] + plane[3]  # an earlier one may have moved it
            lowest = -_IN_PLANE if self._subviews[index].passable else _IN_PLANE
            if lowest < height < _CLOSEST:
                placement = placement.copy()
                placement[:3, 3] += plane[:3] * (_CLOSEST - height)
        return placement

    def plan(self, lens: Lens, bounces: int, budget: int, weight: Light = WHITE, unseen: Sequence[int] = ()) -> View:
        """The view through a lens, with at most `budget` views below it. The lens ignores `unseen` entities."""
        key = (lens, bounces, budget, weight, tuple(unseen))
        if key not in self._plans:
            if len(self._plans) >= _REMEMBERED:
                del self._plans[next(iter(self._plans))]
            self._plans[key] = self._grow(lens, bounces, budget, weight, unseen)
        return self._plans[key]

    def _grow(self, lens: Lens, bounces: int, budget: int, weight: Light, unseen: Sequence[int]) -> View:
        """Enter the largest candidate on the screen, again and again, until none is left or the budget is spent."""
        if not (self._subviews and bounces and budget):
            return lens.view(weight)
        root = _Node(lens.matrix.take((0, 1, 3, 3), 0), lens.rays, outline.SCREEN)
        root.lines[3] = lens.front
        # An orthographic camera starts at its near plane; one in perspective sees an aperture right up to the eye.
        root.lines[3, 3] -= lens.near if lens.orthographic else _IN_PLANE
        order = count()
        waiting: list[tuple[float, int, _Candidate]] = []
        node = root
        for spent in range(budget + 1):
            if node.level < bounces:
                node.candidates = self._candidates(node, lens, unseen if node is root else ())
                for candidate in node.candidates:
                    heapq.heappush(waiting, (-candidate.area, next(order), candidate))
            # Few candidates ever come first, and only those are tested against all their siblings.
            while waiting and self._is_occluded(waiting[0][2], lens.orthographic):
                heapq.heappop(waiting)
            if not waiting or spent == budget:
                break
            largest = heapq.heappop(waiting)[2]
            node = largest.entered(largest.parent.level + 1 < bounces, lens.orthographic)
            largest.parent.children.append((largest, node))
        first_dropped = waiting[0][2].area if waiting else 0.0
        return lens.view(weight, self._views_below(root, lens, first_dropped, weight, mirrored=False, scale=1.0))

    def _candidates(self, node: _Node, lens: Lens, unseen: Sequence[int]) -> list[_Candidate]:
        """The subviews whose apertures show inside a view's outline."""
        eye = -node.rays[:, 2] if lens.orthographic else node.rays[:, 3]
        possible = self._planes.dot(eye) > 1e-9
        by_corner = self._corners.dot(node.lines.T)
        points = by_corner.reshape(-1, len(self._subviews), 4)
        if len(self._subviews) >= _MANY:
            sides = np.array([(*edge, 0) for edge in node.edges] + [(0, 0, 0, 1)])
            reaches = sides.dot(by_corner.T).reshape(len(sides), -1, len(self._subviews))
            possible &= np.minimum.reduce(np.maximum.reduce(reaches, 1)) > 0
        smallest = _SMALLEST / (lens.size[0] * lens.size[1])
        found = []
        for index in possible.nonzero()[0].tolist():
            subview, share = self._subviews[index], node.share * self._shares[index]
            if share < _FAINTEST or subview.aperture.entity in unseen:
                continue
            polygon = points[: len(subview.aperture.outline), index].tolist()
            in_clip_plane = node.level and max([point[3] for point in polygon]) < SLACK
            if in_clip_plane:
                continue
            clipped = outline.clip(polygon, node.edges)
            corners, area = outline.project(clipped)
            if area > smallest:
                nearest = min([point[3] for point in clipped])
                found.append(_Candidate(subview, node, share, corners, area, nearest))
        return found

    def _is_occluded(self, candidate: _Candidate, orthographic: bool) -> bool:
        """Whether another aperture stands in front of all that shows of this one."""
        for other in candidate.parent.candidates:
            if other is candidate or other.area < candidate.area * (1 - 1e-9):
                continue
            blocker = other.subview.aperture
            solid = blocker.fills_outline and self.alphas[blocker.entity] == "opaque"
            if not solid or not outline.covers(other.edges(), candidate.corners):
                continue
            near = (blocker.plane @ candidate.parent.rays).tolist()
            far = (candidate.subview.aperture.plane @ candidate.parent.rays).tolist()
            if all(
                _distance(near, x, y, orthographic) < _distance(far, x, y, orthographic) - SLACK
                for x, y in candidate.corners
            ):
                return True
        return False

    def _views_below(
        self, parent: _Node, lens: Lens, first_dropped: float, weight: Light, mirrored: bool, scale: float
    ) -> tuple[View, ...]:
        """A node's children as views. `weight`, `mirrored` and `scale` are those of its own view."""
        views = []
        faces: set[tuple[Entity, int]] = set()
        clipping = self.offered.settings.clipping
        for seen, node in sorted(parent.children, key=lambda child: child[0].nearest):
            strength = _strength(seen.area, first_dropped)
            if strength <= 0:
                continue
            subview, aperture = seen.subview, seen.subview.aperture
            stacked = (aperture.entity, aperture.face) in faces
            faces.add((aperture.entity, aperture.face))
            layered = stacked or subview.composite.reads_picture or self.alphas[aperture.entity] == "blend"
            its_weight = WHITE if layered else _weighted(weight, subview, strength)
            its_mirrored, its_scale = mirrored != subview.flips, scale * subview.scale
            matrix, clip_plane, near = subview_projection(
                subview, node.lines, node.rays, seen.corners, lens, clipping, self.reach, its_scale
            )
            children: tuple[View, ...] = ()
            if node.children:
                children = self._views_below(node, lens, first_dropped, its_weight, its_mirrored, its_scale)
            view = View(
                matrix,
                node.rays,
                subview.clip_plane,
                outline.bounding_pixels(seen.corners, lens.size),
                lens.orthographic,
                clip_plane,
                weight=its_weight,
                children=children,
                near=near,
                level=node.level,
                subview=subview,
                strength=strength,
                mirrored=its_mirrored,
                scale=its_scale,
                layered=layered,
                stacked=stacked,
                legs=node.legs,
            )
            views.append(view)
        return tuple(views)


def _strength(area: float, first_dropped: float) -> float:
    """How much of a view shows: all, unless it is nearly as small as the largest that the budget left out."""
    return min((area / first_dropped - 1) / (_FADE_BAND - 1), 1.0) if first_dropped else 1.0


def _weighted(weight: Light, subview: Subview, strength: float) -> Light:
    """The weight of a subview that is drawn straight into its parent's picture."""
    share = subview.composite.most_share * strength
    red, green, blue = subview.composite.tint
    return weight[0] * red * share, weight[1] * green * share, weight[2] * blue * share


def _distance(plane: list[float], x: float, y: float, orthographic: bool) -> float:
    """How far along the ray of a pixel a plane lies, given as its product with the view's rays."""
    right, up, ahead, origin = plane
    across = right * x + up * y
    return -(origin + across) / ahead if orthographic else -origin / min(across + ahead, -1e-12)
