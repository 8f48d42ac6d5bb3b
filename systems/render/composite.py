"""The variant and the uniforms with which composite.glsl lays a surface over its subview."""

from __future__ import annotations

import math
from functools import lru_cache

from tain.systems.render.blur import ORTHOGRAPHIC_DISTANCE, readable_pixels
from tain.systems.render.gl.program import Program
from tain.systems.render.shader_keys import MASK, CompositeKey, MaskKey, ShadeKey, Stores
from tain.systems.views.view import View

SKY_DISTANCE = 60000.0  # as in view.glsl


def composite_key(view: View, stores: Stores, samples: int | None, translucent: bool, fog: bool) -> ShadeKey | MaskKey:
    """The cheapest variant that will do. `samples` are those of the layer that holds the picture, if one does."""
    composite = view.composite
    hides_surface = composite.share == view.strength == 1 and not composite.gloss_map
    return _key(stores, samples, translucent, fog, hides_surface, view.stacked, composite.fresnel, composite.distorts)


@lru_cache
def _key(
    stores: Stores,
    samples: int | None,
    translucent: bool,
    fog: bool,
    hides_surface: bool,
    stacked: bool,
    fresnel: bool,
    distorts: bool,
) -> ShadeKey | MaskKey:
    if samples is not None:
        reading = CompositeKey(fresnel, samples, distorts, stacked)
        return ShadeKey(stores, translucent, blends=translucent or stacked, skips_shading=stacked, composite=reading)
    leaves_a_trace = fog or stores in ("height", "distance")
    if hides_surface and not leaves_a_trace:
        return MASK
    return ShadeKey(stores, blends=True, skips_shading=hides_surface, composite=CompositeKey(fresnel))


def set_composite(program: Program, view: View, size: tuple[int, int]) -> None:
    """Give that variant its numbers, for a canvas of this size."""
    composite = view.composite
    fade_rate = 1 / (composite.fade_distance or math.inf)
    program.set("u_constants", (*composite.tint, composite.share, view.strength, fade_rate, 0, 0))
    if composite.distorts:
        sky = ORTHOGRAPHIC_DISTANCE if view.orthographic else SKY_DISTANCE
        program.set("u_distortion", (size[0] / 2, size[1] / 2, sky, 0))
        program.set("u_box", readable_pixels(view))
