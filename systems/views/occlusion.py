"""Plans ambient occlusion. Each view gets a map of its own, so a reflection is shaded just as a direct look is."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tain.components.refraction import Water
from tain.core.entity import Entity
from tain.core.maths import Array, reflection_matrix
from tain.core.world import World
from tain.systems.scene.scene import Origin, Scene
from tain.systems.views.culling import VisibleSet, cull
from tain.systems.views.plan import Shot
from tain.systems.views.probes import find_chrome
from tain.systems.views.view import Box, View

REACH = 1.0  # metres within which a thing takes ambient light from a surface
RIM = 3  # texels of a map beyond its view's box, for filters
BLUR = 2  # texels each way that occlusion_map.frag reads
_WIDEST_REACH = 0.2  # of the picture's height
_MARGIN = 0.125  # of that height: how far beyond the picture's edge things still shade it
_LONGEST_SIDE = 1536  # texels
_MOST_VIEWS, _MOST_PICTURES = 96, 12  # the budget of one camera, by count and by area
_SMALLEST = 1 / 2000  # of the picture; a view gets its whole strength at twice this
_FADING = 0.25  # the last part of the budget, in which maps get weaker
_MOST_CUBES, _MOST_WATERS, _MOST_OWN = 3, 2, 4  # for rays; occlusion.glsl has room for the 24 maps of these
_CUBE_SIDE = 128


class Grid(NamedTuple):
    """The texels that the views of one picture are searched in: `scale` to a pixel, with a margin all round."""

    picture: tuple[int, int]
    scale: float
    margin: int
    size: tuple[int, int]

    @classmethod
    def over(cls, picture: tuple[int, int], most_texels: int) -> Grid:
        """The grid for a picture of this size."""
        width, height = picture
        scale = min(math.sqrt(most_texels / (width * height)), _LONGEST_SIDE / max(picture), 1.0)
        margin = math.ceil(_MARGIN * height * scale) + RIM + BLUR
        return cls(
            picture, scale, margin, (math.ceil(width * scale) + 2 * margin, math.ceil(height * scale) + 2 * margin)
        )

    @property
    def widest_reach(self) -> float:
        """In texels."""
        return _WIDEST_REACH * self.picture[1] * self.scale

    def reach_in(self, view: View) -> float:
        """The most texels that lie between anything in a view and what shades it. All of it is beyond its aperture."""
        if view.subview is None:
            return self.widest_reach
        nearest = float((view.aperture.outline @ view.subview.transform.T @ view.matrix[3]).min())
        texel = 2 * nearest * math.hypot(*view.rays[:3, 1]) / (self.picture[1] * self.scale)
        return min(REACH / max(texel, 1e-9), self.widest_reach)

    def around(self, pixels: Box, texels: int) -> Box:
        """The texels that cover a box of the picture, and so many more each way."""
        left, bottom, width, height = (part * self.scale for part in pixels)
        x0, y0 = (max(math.floor(start) + self.margin - texels, 0) for start in (left, bottom))
        x1 = min(math.ceil(left + width) + self.margin + texels, self.size[0])
        y1 = min(math.ceil(bottom + height) + self.margin + texels, self.size[1])
        return x0, y0, x1 - x0, y1 - y0

    def texels_from_screen(self) -> Array:
        """From (x, y, 1), where the picture runs from -1 to 1, to texels."""
        across, up = (side * self.scale / 2 for side in self.picture)
        return np.array([(across, 0, across + self.margin), (0, up, up + self.margin), (0, 0, 1)])

    def widened(self, view: View) -> View:
        """A view that fills the grid, and reaches as far beyond its own box as things can shade that from."""
        matrix = view.matrix.copy()
        in_texels = self.texels_from_screen()[:2] @ matrix[[0, 1, 3]]
        matrix[:2] = in_texels * (2 / np.array(self.size)[:, None]) - matrix[3]
        scissor = self.around(view.scissor, math.ceil(self.reach_in(view)) + RIM + BLUR + 1)
        return replace(view, matrix=matrix, scissor=scissor, children=())


class Chart(NamedTuple):
    """A view that gets a map, with the clusters that are in it."""

    view: View
    seen: Array
    grid: Grid
    strength: float

    @property
    def box(self) -> Box:
        """The texels of the grid that its map keeps."""
        return self.grid.around(self.view.scissor, RIM)

    def lens(self) -> list[float]:
        """`u_lens` of occluders.glsl."""
        centres = np.array([(1, 0, 0.5), (0, 1, 0.5), (0, 0, 1)])
        to_screen = np.linalg.inv(self.grid.texels_from_screen()) @ centres
        if self.view.orthographic:
            to_screen[:2, 2] = 0
        return list((self.view.rays[:3, :3] @ to_screen).T.ravel().tolist())

    def lookup(self, corner: Sequence[float], origin: Origin) -> list[float]:
        """For rays: four planes that give a point's x, y, depth and divisor, and the box of the map in the atlas.

        `corner` is where in the atlas the picture starts.
        """
        view, (left, bottom, width, height) = self.view, self.box
        shift = [part - self.grid.margin for part in corner]
        x, y, divisor = self.grid.texels_from_screen() @ view.matrix[[0, 1, 3]]
        planes = np.array([x + shift[0] * divisor, y + shift[1] * divisor, np.linalg.inv(view.rays)[2], divisor])
        planes[:, 3] += planes[:, :3] @ origin
        x0, y0 = left + shift[0], bottom + shift[1]
        return [*planes.ravel().tolist(), x0 + 1, y0 + 1, x0 + width - 1, y0 + height - 1]


def charts_of(visible: VisibleSet, grid: Grid, strength: float) -> list[Chart]:
    """For as many of some views as the budget allows, largest first."""
    areas = np.array([view.scissor[2] * view.scissor[3] for view in visible.views]) / math.prod(grid.picture)
    order = np.argsort(-areas, kind="stable")
    spent = np.maximum(areas[order] / _MOST_PICTURES, 1 / _MOST_VIEWS).cumsum()
    fades = np.minimum((1 - spent) / _FADING, areas[order] / _SMALLEST - 1).clip(None, 1)
    return [
        Chart(visible.views[number], visible.seen[number], grid, strength * fade)
        for number, fade in zip(order.tolist(), fades.tolist(), strict=True)
        if fade > 0
    ]


def occluders(scene: Scene, charts: Sequence[Chart]) -> VisibleSet:
    """The widened view of each chart, and what it draws. What has been left out of a view stays out."""
    views, seen = [chart.grid.widened(chart.view) for chart in charts], np.array([chart.seen for chart in charts])
    is_body = np.array([bool(batch.hidden_from) for batch in scene.batches], bool)[scene.cluster_batch]
    for grid in dict.fromkeys(chart.grid for chart in charts):
        numbers = [number for number, chart in enumerate(charts) if chart.grid == grid]
        narrow = cull(scene, [replace(charts[number].view, children=()) for number in numbers], grid.picture)
        wide = cull(scene, [views[number] for number in numbers], grid.size)
        is_direct = np.array([not view.level for view in wide.views])[:, None]
        seen[numbers] |= wide.seen & ~narrow.seen & ~(is_body & is_direct)
    return VisibleSet(views, seen)


def charts_for_rays(world: World, scene: Scene, shot: Shot, traced: Sequence[Entity], own: list[Chart]) -> list[Chart]:
    """The maps that rays look their hits up in: the camera's, and looks from the largest water, chrome and glass."""
    in_sight, eye = shot.visible.seen.max(0), shot.lens.rays[:3, 3]

    def largest(entities: Sequence[Entity], most: int) -> list[Entity]:
        boxes = {each: scene.boxes[:, scene.solos[each].first] for each in entities}
        shown = [each for each in entities if each in traced and in_sight[scene.cluster_of(scene.solos[each])]]
        return sorted(shown, key=lambda each: math.dist(boxes[each][:3], eye) / (boxes[each][4:].max() + 1e-9))[:most]

    charts = own[:_MOST_OWN]
    if not charts:
        return []
    waters = [entity for entity, _ in world.query(Water) if entity in scene.solos]
    for entity in largest(waters, _MOST_WATERS):
        charts += _reflected_in(scene, entity, own[0])
    chromes = find_chrome(world, scene)
    grid = Grid.over((_CUBE_SIDE, _CUBE_SIDE), _CUBE_SIDE**2)
    for chrome in map(chromes.__getitem__, largest(list(chromes), _MOST_CUBES)):
        faces = cull(scene, [lens.view() for lens in chrome.lenses(_CUBE_SIDE)], grid.picture)
        faces.seen[:, chrome.cluster] = False
        charts += charts_of(faces, grid, own[0].strength)
    return charts


def _reflected_in(scene: Scene, water: Entity, direct: Chart) -> Iterator[Chart]:
    """The camera's view as still water would reflect it."""
    batch, view = scene.solos[water], direct.view
    placement = scene.matrix_in(batch)
    for face in (batch.geometry.faces or ())[:1]:
        corners = batch.geometry.vertices[batch.geometry.triangles[face.triangles[0]]] @ placement[:, :3].T
        normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
        plane = np.append(normal, -normal @ (corners[0] + placement[:, 3])) / (np.linalg.norm(normal) + 1e-30)
        plane *= 1 if plane @ view.eye > 0 else -1
        flip = reflection_matrix(plane.tolist())
        image = replace(
            view,
            matrix=view.matrix @ flip,
            rays=flip @ view.rays,
            front=plane,
            clip_plane=plane,
            children=(),
            level=1,
            mirrored=True,
        )
        yield direct._replace(view=image, seen=cull(scene, [image], direct.grid.picture).seen[0])
