"""Draws particles in a view."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tain.assets.sprites import SHAPES
from tain.core.maths import Array
from tain.systems.render.gl.device import Pipeline
from tain.systems.render.painter import Painter
from tain.systems.render.particle_buffers import ParticleBuffers
from tain.systems.render.programs import Variant
from tain.systems.render.shader_keys import LightKey, Stores
from tain.systems.views.culling import VisibleSet, boxes_seen
from tain.systems.views.particle_order import MOST_SCREENERS, ParticleOrder, order_particles
from tain.systems.views.view import View

_BLENDING = [Pipeline(writes_depth=False, blend="keep_alpha", stencil=stencil) for stencil in (None, "test")]
_NOTHING = np.zeros(0, int)


class ParticleKey(NamedTuple):
    """A variant of the shaders that include particles.glsl."""

    lights: LightKey
    lit: bool
    stores: Stores = None
    shapes: int = len(SHAPES)
    most_screeners: int = MOST_SCREENERS


def particle_key(painter: Painter, stores: Stores = None) -> ParticleKey:
    """For the painter's particles and lights. Unlit ones need no new variant when a lamp comes or goes."""
    assert painter.particles is not None
    lights = painter.lights
    if painter.particles.clouds.lit:
        return ParticleKey(lights._replace(occlusion=False), True, stores)
    return ParticleKey(LightKey(fog=lights.fog, scaled_fog=lights.scaled_fog), False, stores)


class ViewParticles:
    """The clouds that one view sees, in a picture of some height in pixels."""

    def __init__(self, painter: Painter, buffers: ParticleBuffers, view: View, seen: Array, height: int) -> None:
        self.view, self._seen, self._height = view, seen, height
        self._painter, self._buffers, self._clouds = painter, buffers, buffers.clouds
        self._order: ParticleOrder | None = None
        self._numbers = _NOTHING

    def reach(self) -> float:
        """How far ahead they go."""
        boxes, ahead = self._clouds.boxes, self.view.matrix[3]
        return float((ahead.dot(boxes[:4]) + np.abs(ahead[:3]).dot(boxes[4:]))[self._seen].max())

    def place_among(self, instances: Array) -> list[int]:
        """Given translucent instances in their order, the places in that before which some particles are to come."""
        painter = self._painter
        self._order = order_particles(painter.scene, self._clouds, self.view, self._seen, instances, painter.origin)
        return self._order.places

    def ready(self, before: int | None, stores: Stores) -> bool:
        """Get ready to draw those that come before such a place, or with None the rest. False if there are none."""
        if self._order is None:
            self.place_among(_NOTHING)
        painter, order, view = self._painter, self._order, self.view
        assert order is not None
        if before is not None and before not in order.places:
            return False
        turn = len(order.places) if before is None else order.places.index(before)
        self._numbers = order.turns[turn]
        program = painter.programs.get(Variant("particle.vert", "particle.frag", particle_key(painter, stores)))
        self._buffers.ready(
            program, painter.images.sampler("trilinear" if painter.quality.blends_mipmaps else "bilinear")
        )
        program.set("u_pixel_height", (2 / self._height,))
        program.set("u_turn", (turn, len(order.places)))
        if order.screeners:
            program.set("u_screeners", order.screeners)
        if painter.lights.scaled_fog:
            program.set("u_leg_count", (len(view.legs) // 12,))
            program.set("u_legs", view.legs)
        painter.device.apply(_BLENDING[view.level > 0], view.level)
        return True

    def draw(self) -> None:
        """Draw those that are ready, in the slab that has been entered."""
        self._buffers.quads.draw_runs(self._clouds.firsts[self._numbers], self._clouds.counts[self._numbers])


def clouds_seen(painter: Painter, visible: VisibleSet, size: tuple[int, int]) -> dict[View, ViewParticles]:
    """For those of some views that see any particles, which."""
    buffers = painter.particles
    if buffers is None:
        return {}
    seen = boxes_seen(buffers.clouds.boxes, visible.views, size)
    return {
        visible.views[number]: ViewParticles(painter, buffers, visible.views[number], seen[number], size[1])
        for number in np.flatnonzero(seen.any(1)).tolist()
    }
