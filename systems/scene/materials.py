"""What materials must have in common to share a draw call."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from tain.assets.cache import Asset
from tain.assets.shader import Shader, without_comments
from tain.assets.texture import Texture
from tain.components.material import Material

MAPS = ("texture", "normal_map", "metal_rough_map", "occlusion_map", "emissive_map", "opacity_map")
_used: WeakKeyDictionary[Asset[str], frozenset[str]] = WeakKeyDictionary()


class MaterialKey(NamedTuple):
    """The parts of a material that choose its shader and its GL state. `maps` follows `MAPS`."""

    maps: tuple[Texture | None, ...]
    shader: Shader | None
    alpha: str  # "opaque", "cutout" or "blend"
    ignores_alpha: bool  # its texture's, that is
    unlit: bool
    two_sided: bool
    culled: str | None  # the side of its triangles that is not drawn
    glossy: bool
    metal: bool
    emissive: bool
    casts_shadow: bool

    def map(self, name: str) -> Texture | None:
        """One of `MAPS`."""
        return self.maps[MAPS.index(name)]


def material_key(material: Material, alpha_is_gloss: bool) -> MaterialKey:
    """The key of one entity's material. On a mirror, a texture's alpha is by default its gloss."""
    shader = material.shader
    metal = material.metallic > 0 or mentions(shader, "metallic")
    roughness_varies = material.metal_rough_map is not None or mentions(shader, "roughness")
    return MaterialKey(
        maps=tuple([getattr(material, name) for name in MAPS]),
        shader=shader,
        alpha=_alpha_mode(material, alpha_is_gloss),
        ignores_alpha=material.alpha == "opaque" or (alpha_is_gloss and material.alpha == "auto"),
        unlit=material.unlit,
        two_sided=material.double_sided,
        culled=None if material.double_sided else "back",
        glossy=metal or roughness_varies or material.roughness < 1,
        metal=metal,
        emissive=any(material.emissive),
        casts_shadow=material.casts_shadow,
    )


def assets_of(maps: Iterable[Texture | None], shader: Shader | None) -> list[Asset[Any]]:
    """The images and the source text behind some maps and a shader."""
    textures = (*maps, *(shader.parameters.values() if shader else ()))
    return [each.image for each in textures if isinstance(each, Texture)] + ([shader.source] if shader else [])


def _alpha_mode(material: Material, alpha_is_gloss: bool) -> str:
    """Whether a material is "opaque", "cutout" or "blend", once "auto" has been decided."""
    if material.opacity < 1 or material.opacity_map:
        return "blend"
    if material.alpha != "auto":
        return material.alpha
    if material.texture and not alpha_is_gloss:
        transparency = material.texture.image.value.transparency
        if transparency != "opaque":
            return transparency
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
