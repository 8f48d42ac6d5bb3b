"""Blurs the view in a rough mirror."""

from __future__ import annotations

import math

from tain.systems.render.canvas import Canvas
from tain.systems.render.gl.device import FLAT
from tain.systems.render.gl.textures import Target
from tain.systems.render.painter import Painter
from tain.systems.render.programs import UNITS
from tain.systems.views.view import View

_SPREAD = 0.35  # radians that a reflected ray strays by at roughness 1; it goes with the square of roughness
_ORTHOGRAPHIC_DISTANCE = 20.0  # metres of reflected ray after which the blur of parallel rays levels off


def blurred(painter: Painter, canvas: Canvas, layer: Target, view: View, roughness: float) -> Target:
    """A target with the layer's picture, sharp where things touch the mirror and softer as they rise from it."""
    # A ray that strays by an angle a misses by a·t after t metres, and is seen from t + d away. t / (t + d) is the
    # same for lengths along the ray as for heights above the mirror.
    pixels_per_unit = canvas.size[1] / 2 / math.hypot(*view.rays[:3, 1])
    widest, eye_height = _SPREAD * roughness**2 * pixels_per_unit, abs(float(view.front @ view.eye))
    if view.orthographic:
        widest, eye_height = widest * _ORTHOGRAPHIC_DISTANCE, eye_height * _ORTHOGRAPHIC_DISTANCE
    left, bottom, width, height = view.scissor
    painter.device.apply(FLAT)
    painter.device.scissor(view.scissor)
    for direction in ((1, 0), (0, 1)):
        source, layer = layer.color, canvas.target(direction, "half", resolved=True, depth=False)
        assert source is not None
        layer.bind()
        source.bind(UNITS["u_layer"], painter.images.sampler("nearest"))
        defines = f"SAMPLES={getattr(source, 'samples', 1)} TAPS={painter.quality.blur_taps}"
        program = painter.screen_program("blur.frag", defines)
        program.set("u_blur", (*direction, widest, eye_height + 1e-6))
        program.set("u_box", (left, bottom, left + width - 0.5, bottom + height - 0.5))
        painter.cover()
    return layer
