"""Draws the maps of ambient occlusion, side by side in an atlas, for `occlusion.glsl` to shade with."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from tain.systems.render.canvas import Canvas
from tain.systems.render.frame import Frame
from tain.systems.render.gl.device import FLAT, Device, Pipeline
from tain.systems.render.gl.textures import Target
from tain.systems.render.painter import AmbientPlace, Painter
from tain.systems.render.programs import UNITS
from tain.systems.render.shader_keys import MaskKey, OcclusionKey
from tain.systems.views.culling import Draw, VisibleSet, draws
from tain.systems.views.occlusion import BLUR, REACH, RIM, Chart, Grid, charts_for_rays, charts_of, occluders
from tain.systems.views.plan import Shot, origin_for
from tain.systems.views.view import View

_OCCLUDER = MaskKey(normals=True)
_SOLID, _APERTURE = Pipeline(), Pipeline(bias=(-0.02, -4))  # as in the stencil pass, it wins over its wall
_FULL_POWER = 2.0  # that the share of light is raised to at a strength of 1
_ROW_STEP = 256
_PROBE_THRIFT = 16  # times fewer texels than a camera's map has

Shift = tuple[int, int]  # from the texels of a chart's grid to those of the atlas


class Occlusion(NamedTuple):
    """Where views find their maps, and the uniforms with which rays do."""

    places: dict[View, AmbientPlace]
    for_rays: dict[str, tuple[float, ...]]


NO_OCCLUSION = Occlusion({}, {"u_chart_count": (0,)})


def occlusion_strength(frame: Frame, shot: Shot) -> float:
    """A camera's, if the tier draws any."""
    return shot.camera.occlusion if frame.quality.occlusion_pixels else 0.0


def any_occlusion(frame: Frame) -> bool:
    """Whether any camera has some, be it one that feeds a screen."""
    return any(occlusion_strength(frame, shot) for shot in frame.lit_shots)


def occlusion_of(frame: Frame, name: Hashable, shot: Shot) -> Occlusion:
    """Draw the maps of a shot if they have changed, and let shaders read them."""
    if not (strength := occlusion_strength(frame, shot)):
        return NO_OCCLUSION
    size = shot.lens.size
    maps = frame.targets.get(("occlusion", name, size), lambda: OcclusionMaps(frame.painter.device))
    shown = (frame.scene.version, shot.visible.seen.tobytes(), strength, frame.painter.edition, frame.quality)
    shown_in = (shot.visible.views, shot.origin, frame.traced)
    if (shown, shown_in) != maps.shown:
        own = charts_of(shot.visible, Grid.over(size, frame.quality.occlusion_pixels), strength)
        for_rays = charts_for_rays(frame.world, frame.scene, shot, frame.traced, own) if frame.traced else []
        charts = list({chart.view: chart for chart in own + for_rays}.values())
        places = maps.draw(frame.painter, charts)
        lookups = [chart.lookup(places[chart.view][:2], shot.origin) for chart in for_rays if chart.view in places]
        numbers = tuple([number for lookup in lookups for number in lookup])
        maps.occlusion = Occlusion(places, {"u_chart_count": (len(lookups),), "u_charts": numbers or (0.0,) * 4})
        maps.shown = shown, shown_in
    maps.bind(frame.painter)
    return maps.occlusion


class OcclusionMaps:
    """An atlas, what it last showed, and room to work in. It holds nothing on the device until it is drawn."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.shown: object = None
        self.occlusion = NO_OCCLUSION
        self._atlas = Canvas(device, (1, 1))
        self._scratch: dict[tuple[int, int], Canvas] = {}

    def delete(self) -> None:
        """Free all of it."""
        for canvas in (self._atlas, *self._scratch.values()):
            canvas.delete()

    @property
    def _target(self) -> Target:
        return self._atlas.target("maps", "two_halves", depth=False)

    def bind(self, painter: Painter) -> None:
        """Let shaders read the atlas."""
        assert self._target.color is not None
        self._target.color.bind(UNITS["u_ambient_maps"], painter.images.sampler("nearest"))

    def draw(self, painter: Painter, charts: Sequence[Chart]) -> dict[View, AmbientPlace]:
        """Draw a map for each chart that there is room for. The painter's views have to be loaded again afterwards."""
        self.shown = None
        shifts = self._arrange(charts)
        visible, home = occluders(painter.scene, charts), painter.origin
        painter.load(visible.views)
        places: dict[View, AmbientPlace] = {}
        for chart, shift, view, batches in zip(
            charts, shifts, visible.views, draws(painter.scene, visible.seen), strict=False
        ):
            if (origin := origin_for(view.position, home)) != painter.origin:  # beyond a portal
                painter.measure_from(origin)
                painter.load(visible.views)
            self._draw_map(painter, chart, shift, view, batches)
            margin = chart.grid.margin
            places[chart.view] = (shift[0] + margin, shift[1] + margin, chart.grid.scale)
        if painter.origin != home:
            painter.measure_from(home)
        self.bind(painter)
        return places

    def draw_faces(self, frame: Frame, faces: VisibleSet, side: int, strength: float) -> dict[View, AmbientPlace]:
        """Draw the coarser maps for some faces of a probe."""
        grid = Grid.over((side, side), frame.quality.occlusion_pixels // _PROBE_THRIFT + 1)
        return self.draw(frame.painter, charts_of(faces, grid, strength))

    def _arrange(self, charts: Sequence[Chart]) -> list[Shift]:
        """Put maps on shelves, and see that the atlas is large enough for those."""
        width = max(chart.grid.size[0] for chart in charts) * min(len(charts), 2)
        width, shifts = max(width, self._atlas.size[0]), []
        x = shelf = top = 0
        for left, bottom, across, up in (chart.box for chart in charts):
            if x + across > width:
                x, shelf = 0, top
            if shelf + up > self.device.largest_texture:
                break
            shifts.append((x - left, shelf - bottom))
            x, top = x + across, max(top, shelf + up)
        size = width, max(-(-top // _ROW_STEP) * _ROW_STEP, self._atlas.size[1])
        if size != self._atlas.size:
            self._atlas.delete()
            self._atlas = Canvas(self.device, size)
        return shifts

    def _draw_map(self, painter: Painter, chart: Chart, shift: Shift, view: View, batches: list[Draw]) -> None:
        device, grid, nearest = self.device, chart.grid, painter.images.sampler("nearest")
        if grid.size not in self._scratch:
            self._scratch[grid.size] = Canvas(device, grid.size)
        surfaces = self._scratch[grid.size].target("surfaces", "float")
        horizons = self._scratch[grid.size].target("horizons", "grey", depth=False)
        assert surfaces.color is not None and horizons.color is not None
        surfaces.open()
        _draw_occluders(painter, view, batches)

        key, lens = OcclusionKey(view.orthographic), chart.lens()
        left, bottom, width, height = view.scissor
        horizons.open()
        device.scissor(grid.around(chart.view.scissor, RIM + BLUR))
        device.apply(FLAT)
        surfaces.color.bind(UNITS["u_depth"], nearest)
        program = painter.screen_program("horizons.frag", key)
        program.set("u_lens", lens)
        program.set("u_drawn", (left, bottom, left + width - 1, bottom + height - 1))
        program.set("u_reach", (REACH, grid.widest_reach))
        painter.cover()

        left, bottom, width, height = chart.box
        self._target.bind()
        device.viewport((left + shift[0], bottom + shift[1], width, height))
        horizons.color.bind(UNITS["u_layer"], nearest)
        program = painter.screen_program("occlusion_map.frag", key)
        program.set("u_lens", lens)
        program.set("u_shift", (-shift[0], -shift[1]))
        program.set("u_power", (_FULL_POWER * chart.strength,))
        painter.cover()


def _draw_occluders(painter: Painter, view: View, batches: list[Draw]) -> None:
    """Mirrors and portals are shaded, but shade nothing: as much ambient light comes out of them as they stop."""
    device = painter.device
    device.scissor(view.scissor)
    device.clear((0, 0, 0, 0), depth=1.0)
    device.depth_range((0, 1))
    painter.look_through(view)
    for batch, first, count in batches:
        if batch.material.alpha != "blend" and batch.entity not in painter.scene.refractors:
            device.apply(_APERTURE if batch.has_apertures else _SOLID)
            painter.program_for(batch, _OCCLUDER).set("u_constants", (-1 if batch.has_apertures else 1, 0, 0, 0))
            painter.draw(batch, first, count, batch.material.culled)
