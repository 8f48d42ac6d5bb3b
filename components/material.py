"""What a surface looks like."""

from __future__ import annotations

import os
from typing import Any

from tain.assets.shader import Shader, to_shader
from tain.assets.texture import Texture, TextureLike, to_texture
from tain.core.fields import Choice, Field, Flag, Number, Paint
from tain.core.folders import PathLike
from tain.core.schema import ColumnComponent
from tain.core.vector import Color, to_color


class Map(Field[Texture | None, TextureLike | None]):
    """An optional texture, given as a path, an array or a `Texture`."""

    def __init__(self) -> None:
        super().__init__(None, to_texture)


class _MainColor(Paint):
    """A colour that, as the first argument, is where a texture is often given by mistake."""

    def convert(self, value: Any) -> Color:
        if isinstance(value, tuple):
            return to_color(value)
        if isinstance(value, Texture | os.PathLike) or getattr(value, "ndim", 1) > 1 or _names_file(value):
            raise TypeError("an image is not a colour; write Material(texture=...)")
        return super().convert(value)


def _names_file(value: Any) -> bool:
    return isinstance(value, str) and "." in value and value.rpartition(".")[2].isalpha()


class Material(ColumnComponent):
    """At its defaults, matte: colour x (ambient + Σ light x cosine x shadow).

    Attributes:
        color: Multiplies the texture.
        texture: A path, an array or a `Texture`.
        unlit: Shows the colour as it is, whatever the light.
        opacity: Below 1, what lies behind shows through.
        double_sided: Draws the backs of triangles too.
        roughness: Below 1 adds a highlight, which tightens toward 0.
        metallic: At 1 it reflects the sky in its own colour, blurred by `roughness`.
        emissive: Light of its own, times `emissive_strength`. It lights nothing else.
        casts_shadow: Whether it stops light.
        alpha: What the texture's alpha does. "cutout" drops pixels below `cutoff`, "blend" makes them see-through,
            "opaque" ignores it, and "auto" chooses by the image. On a `Mirror`, "auto" makes it the gloss.
        normal_map: Tangent-space normals, green up, scaled by `normal_strength`.
        metal_rough_map: Its green multiplies `roughness` and its blue `metallic`.
        occlusion_map: Its red dims ambient and sky light, by `occlusion_strength`.
        emissive_map: Multiplies `emissive`.
        opacity_map: Its red multiplies `opacity`, for a surface that is see-through in places.
        shader: A GLSL file with `void surface(inout Surface s)`, or a `Shader` with parameters.
    """

    _positional = 1
    color: Paint = _MainColor((1, 1, 1))
    texture: Map = Map()
    unlit: Flag = Flag(False)
    opacity: Number = Number(1, low=0, high=1)
    double_sided: Flag = Flag(False)
    roughness: Number = Number(1, low=0, high=1)
    metallic: Number = Number(0, low=0, high=1)
    emissive: Paint = Paint((0, 0, 0))
    emissive_strength: Number = Number(1, low=0)
    casts_shadow: Flag = Flag(True)
    alpha: Choice = Choice("auto", "opaque", "cutout", "blend")
    cutoff: Number = Number(0.5, low=0)
    normal_map: Map = Map()
    normal_strength: Number = Number(1)
    metal_rough_map: Map = Map()
    occlusion_map: Map = Map()
    occlusion_strength: Number = Number(1, low=0, high=1)
    emissive_map: Map = Map()
    shader: Field[Shader | None, Shader | PathLike | None] = Field(None, to_shader)
    opacity_map: Map = Map()
