"""What entities must have in common to share a draw call."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from tain.assets.cache import Asset
from tain.assets.geometry import Geometry
from tain.assets.shader import Shader, without_comments
from tain.assets.texture import Texture
from tain.components.material import Material

MAPS = ("texture", "normal_map", "metal_rough_map", "occlusion_map", "emissive_map", "opacity_map")
_used: WeakKeyDictionary[Asset[str], frozenset[str]] = WeakKeyDictionary()


class Look(NamedTuple):
    """The parts of a material that choose its shader and its GL state. `maps` follows `MAPS`."""

    geometry: Geometry
    maps: tuple[Texture | None, ...]
    shader: Shader | None
    alpha: str  # "opaque", "cutout" or "blend"
    ignores_alpha: bool  # its texture's, that is
    unlit: bool
    two_sided: bool
    glossy: bool
    metal: bool
    emissive: bool
    casts_shadow: bool


def look_of(geometry: Geometry, material: Material, on_mirror: bool) -> Look:
    """The look of one entity."""
    shader = material.shader
    metal = material.metallic > 0 or mentions(shader, "metallic")
    return Look(
        geometry,
        tuple([getattr(material, name) for name in MAPS]),
        shader,
        surface_alpha(material, on_mirror),
        material.alpha == "opaque" or (on_mirror and material.alpha == "auto"),
        material.unlit,
        material.double_sided,
        metal or material.roughness < 1 or material.metal_rough_map is not None or mentions(shader, "roughness"),
        metal,
        any(material.emissive),
        material.casts_shadow,
    )


def assets_of(maps: Iterable[Texture | None], shader: Shader | None) -> list[Asset[Any]]:
    """The images and the source text behind some maps and a shader."""
    textures = (*maps, *(shader.parameters.values() if shader else ()))
    return [each.image for each in textures if isinstance(each, Texture)] + ([shader.source] if shader else [])


def surface_alpha(material: Material, on_mirror: bool) -> str:
    """Whether a material is "opaque", "cutout" or "blend", once "auto" has been decided."""
    if material.opacity < 1 or material.opacity_map:
        return "blend"
    if material.alpha != "auto":
        return material.alpha
    if material.texture and not on_mirror and (kind := material.texture.image.value.transparency) != "opaque":
        return kind
    return "cutout" if mentions(material.shader, "alpha") or mentions(material.shader, "discard") else "opaque"


def mentions(shader: Shader | None, word: str) -> bool:
    """Whether a user's shader uses a name, so that it pays only for what it uses."""
    if shader is None:
        return False
    # Earlier texts count too, since one of them is still in use while an edit does not compile.
    words = _used[shader.source] = _used.get(shader.source, frozenset()) | _words(shader.source.value)
    return word in words


@lru_cache(maxsize=64)
def _words(source: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", without_comments(source)))
