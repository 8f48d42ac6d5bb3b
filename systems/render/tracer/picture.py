"""What has been traced for a shot, as the stencil pass lays it into each view."""

from __future__ import annotations

from collections.abc import Container, Mapping
from typing import NamedTuple

from tain.core.entity import Entity
from tain.systems.render.gl.packets import Sheets, draw_to_samples
from tain.systems.render.painter import Painter
from tain.systems.render.programs import UNITS
from tain.systems.render.shader_keys import Stores, TracedKey
from tain.systems.render.tracer.failures import falling_back
from tain.systems.tracing.tiles import PACKET
from tain.systems.views.view import Box, View

_CLEARANCE = 2e-4  # metres


def clearance(view: View, near: float) -> float:
    """How far ahead of a view's front plane its rays start, for a camera with this `near`."""
    return _CLEARANCE if view.level else near


class TracedPicture(NamedTuple):
    """The light of some entities in the views of a shot.

    Attributes:
        homes: For each view that has any, its box of tiles and the home of the first. Each sample's follow the last's.
        masks: For each sample that was traced, the samples of a pixel that take its light; None for all.
    """

    entities: Container[Entity | None]
    homes: Mapping[View, tuple[Box, int]] = {}
    light: Sheets | None = None
    blurs: bool = False
    masks: tuple[int | None, ...] = ()
    uniforms: Mapping[str, tuple[float, ...]] = {}
    near: float = 0.0

    @falling_back()
    def draw(self, painter: Painter, view: View, stores: Stores) -> None:
        """Draw them in the slab of a view that has been entered."""
        if view not in self.homes or self.light is None:
            return
        tiles, home = self.homes[view]
        left, bottom = (max(PACKET * tiles[axis], view.scissor[axis]) for axis in (0, 1))
        right, top = (min(PACKET * sum(tiles[axis::2]), sum(view.scissor[axis::2])) for axis in (0, 1))
        painter.device.scissor((left, bottom, right - left, top - bottom))
        self.light.bind(UNITS["u_rays"], painter.images.sampler("nearest"))
        program = painter.screen_program("traced.frag", TracedKey(self.blurs, "height" if stores == "height" else None))
        program.set("u_tiles", tiles)
        program.set("u_clearance", (clearance(view, self.near),))
        for name, values in self.uniforms.items():
            program.set(name, values)
        for number, mask in enumerate(self.masks):
            program.set("u_home", (home + number * tiles[2] * tiles[3], number))
            draw_to_samples(mask)
            painter.cover()
        draw_to_samples(None)
