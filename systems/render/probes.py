"""A reflection probe as chrome.glsl reads it."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

from tain.systems.render.gl.program import Program
from tain.systems.render.gl.textures import TextureCube
from tain.systems.render.painter import Painter
from tain.systems.render.programs import UNITS
from tain.systems.render.shader_keys import ChromeKey, ShadeKey
from tain.systems.scene.batches import Batch


class ProbeParameters(NamedTuple):
    """All that decides how chrome looks, but for what its cubemap holds."""

    key: ChromeKey
    tint: tuple[float, ...]
    reflectivity: float
    roughness: float
    centre: tuple[float, ...]
    side: int


class ProbeBinding(NamedTuple):
    """A cubemap, and how one `Reflective` entity reads it."""

    cubemap: TextureCube
    parameters: ProbeParameters

    def ready(self, painter: Painter, batch: Batch, key: ShadeKey) -> Program:
        """Get the entity's batch ready to draw as chrome."""
        chrome, tint, reflectivity, roughness, centre, side = self.parameters
        program = painter.program_for(batch, _as_chrome(key, chrome, reflectivity == 1))
        from_origin = [part - origin for part, origin in zip(centre, painter.origin, strict=True)]
        program.set("u_chrome", (*tint, reflectivity, *from_origin, roughness, math.log2(side), 0, 0, 0))
        self.cubemap.bind(UNITS["u_cubemap"], painter.images.sampler("trilinear" if chrome.blurred else "linear"))
        self.cubemap.bind(UNITS["u_distances"], painter.images.sampler("nearest"))
        return program


@lru_cache
def _as_chrome(key: ShadeKey, chrome: ChromeKey, hides_surface: bool) -> ShadeKey:
    return key._replace(chrome=chrome, skips_shading=hides_surface)
