"""Pictures of the renderer's insides, for teaching and debugging."""

from __future__ import annotations

import colorsys
import math

import esper
import numpy as np

from tain.systems.render.cubes import UPRIGHT
from tain.systems.render.frame import Frame
from tain.systems.render.gl.device import FLAT, Pipeline
from tain.systems.render.gl.textures import Target
from tain.systems.render.programs import UNITS
from tain.systems.render.shader_keys import MASK, InspectKey, MaskKey, Stores
from tain.systems.render.stencil import Entered, StencilRenderer
from tain.systems.scene.batches import Batch
from tain.systems.views.culling import Draw
from tain.systems.views.shadow_map import LAMP_NEAR, ShadowMap
from tain.systems.views.view import CUBE_FACES, View

_DEPTH_ONLY = Pipeline(writes_color=False, stencil="test")
_CROSS = ((2, 1), (0, 1), (1, 2), (1, 0), (3, 1), (1, 1))  # each of GL's faces in an unfolded cube: column, row
_MOST_TILES = 24


def level_color(level: int) -> tuple[float, float, float]:
    """The linear colour of a stencil level: dark grey for none, then from blue through green and yellow to red."""
    if not level:
        return 0.02, 0.02, 0.02
    red, green, blue = colorsys.hsv_to_rgb((0.62 - 0.09 * (level - 1)) % 1, 0.85, 0.95 * 0.97 ** (level - 1))
    return red**2.2, green**2.2, blue**2.2


class StencilLevels(StencilRenderer):
    """Goes through the same steps as any frame, but the only colour that it draws is each mark's."""

    def __post_init__(self) -> None:
        self.lighting = self.lighting._replace(show_sky=False)
        super().__post_init__()

    def backdrop(self, view: View) -> tuple[float, ...]:
        return (*level_color(view.level), 1.0)

    def draw_opaque(self, view: View, stores: Stores, entered: Entered, masked: bool = True) -> list[Draw]:
        self.device.apply(_DEPTH_ONLY, view.level)
        for slab in self.slabs[view]:
            self.enter(slab)
            for batch, first, count in slab.draws:
                if batch.material.alpha != "blend" and batch.entity not in entered:
                    self.painter.program_for(batch, MASK)
                    self.painter.draw(batch, first, count, batch.material.culled)
        return [draw for draw in self.draws[view] if draw[0].material.alpha == "blend" and draw[0].entity in entered]

    def uses_layer(self, view: View) -> bool:
        return False

    def cover_key(self, view: View, batch: Batch, stores: Stores, layer: Target | None) -> MaskKey:
        return MASK


class InspectionPass(esper.Processor):
    """Shows the sharpest cubemap as an unfolded cube, or the shadow maps side by side, in place of the scene."""

    name = "inspection"

    def process(self, frame: Frame) -> None:
        if frame.inspect not in ("cubemap", "shadow"):
            return
        sheet = frame.canvas("inspection", frame.size).target("sheet", "srgb", depth=False)
        sheet.open()
        frame.painter.device.clear((*level_color(0), 1))
        frame.painter.device.apply(FLAT)
        (_show_cubemap if frame.inspect == "cubemap" else _show_shadows)(frame)
        sheet.copy_to(frame.output, sheet.box)


def _cover_tile(frame: Frame, column: int, row: int, columns: int, rows: int) -> None:
    """Draw one square of a centred grid, counting rows from the bottom."""
    width, height = frame.size
    side = min(width // columns, height // rows)
    left, bottom = (width - side * columns) // 2 + column * side, (height - side * rows) // 2 + row * side
    frame.painter.device.viewport((left + 1, bottom + 1, max(side - 2, 0), max(side - 2, 0)))
    frame.painter.cover()


def _show_cubemap(frame: Frame) -> None:
    if frame.probes:
        cubemap = max((probe.cubemap for probe in frame.probes.values()), key=lambda each: each.size)
        cubemap.bind(UNITS["u_cubemap"], frame.painter.images.sampler("linear"))
        program = frame.painter.screen_program("inspect.frag", InspectKey(cube_face=True))
        for (_, right, down), (_, _, ahead), place in zip(UPRIGHT, CUBE_FACES.tolist(), _CROSS, strict=True):
            program.set("u_face", (*right, *(-part for part in down), *ahead))
            _cover_tile(frame, *place, 4, 3)


def _show_shadows(frame: Frame) -> None:
    groups = zip(frame.shadow_maps, (frame.shadows.sun_maps, frame.shadows.small_maps), strict=True)
    tiles = [(texture, *each) for texture, maps in groups if texture for each in enumerate(maps)][:_MOST_TILES]
    rows = max(round(math.sqrt(len(tiles) * frame.size[1] / frame.size[0])), 1)
    columns = math.ceil(len(tiles) / rows)
    program = frame.painter.screen_program("inspect.frag")
    for number, (texture, layer, shadow_map) in enumerate(tiles):
        texture.bind(UNITS["u_layer"], frame.painter.images.sampler("nearest"))
        program.set("u_tile", (layer, *_depth_span(frame, shadow_map), not shadow_map.view.orthographic))
        _cover_tile(frame, number % columns, rows - 1 - number // columns, columns, rows)


def _depth_span(frame: Frame, shadow_map: ShadowMap) -> tuple[float, float]:
    """The least and greatest depth of the scene in a map, in the units of inspect.frag."""
    view, clusters = shadow_map.view, frame.scene.clusters
    line = view.matrix[2] / 2 + (0, 0, 0, 0.5) if view.orthographic else view.matrix[3] / LAMP_NEAR
    centres, halves = line @ clusters[:4], np.abs(line[:3]) @ clusters[4:]
    nearest = max(float((centres - halves).min(initial=1e9)), 0)
    return nearest, max(float((centres + halves).max(initial=0)), nearest + 1e-6)
