"""Blurs the view in a rough surface."""

from __future__ import annotations

import math

from tain.systems.render.canvas import Canvas
from tain.systems.render.gl.device import FLAT
from tain.systems.render.gl.textures import Target
from tain.systems.render.painter import Painter
from tain.systems.render.programs import UNITS
from tain.systems.render.shader_keys import LayerKey
from tain.systems.views.view import View

_SPREAD = 0.25  # radians that a reflected ray strays by at roughness 1; it goes with the square of roughness
_WIDEST = 0.04  # of the picture's height
ORTHOGRAPHIC_DISTANCE = 20.0  # metres of reflected ray after which the blur of parallel rays levels off


def readable_pixels(view: View) -> tuple[float, ...]:
    """The first and the last pixel of a layer that a view has drawn."""
    left, bottom, width, height = view.scissor
    return left, bottom, left + width - 0.5, bottom + height - 0.5


def blurred(painter: Painter, canvas: Canvas, layer: Target, view: View, roughness: float) -> Target:
    """A target with the layer's picture, sharp where things touch the clip plane and softer as they rise from it."""
    # A ray that strays by an angle a misses by a·t after t metres, and is seen from t + d away. t / (t + d) is the
    # same for lengths along the ray as for heights above the plane.
    pixels_per_unit = canvas.size[1] / 2 / math.hypot(*view.rays[:3, 1])
    widest = _SPREAD * roughness**2 * pixels_per_unit * view.scale
    eye_height = abs(float(view.front @ view.eye))
    if view.orthographic:
        widest, eye_height = widest * ORTHOGRAPHIC_DISTANCE, eye_height * ORTHOGRAPHIC_DISTANCE
    painter.device.apply(FLAT)
    painter.device.scissor(view.scissor)
    # Strides that double with weights 1, 2, 1 give a bell; strides that triple with equal ones a box, in fewer rounds.
    growth, side = (2, 1 / 4) if painter.quality.fine_blur else (3, 1 / 3)
    stride, variance, rounds = 1, 0.0, 0
    while not rounds or variance < min(widest, _WIDEST * canvas.size[1]) ** 2:
        source, layer = layer.color, canvas.target(("blur", rounds % 2), "half", resolved=True, depth=False)
        assert source is not None
        layer.bind()
        source.bind(UNITS["u_layer"], painter.images.sampler("nearest"))
        added = 2 * side * stride**2
        program = painter.screen_program("blur.frag", LayerKey(source.samples))
        program.set("u_blur", (widest + 1e-6, eye_height + 1e-6, stride, 0))
        program.set("u_round", (variance, 1 / added, side * (1 - 2 * side), side * side))
        program.set("u_box", readable_pixels(view))
        painter.cover()
        stride, variance, rounds = stride * growth, variance + added, rounds + 1
    return layer
