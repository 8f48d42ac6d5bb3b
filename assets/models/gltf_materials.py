"""glTF's materials and textures as arguments for `Material`."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pygltflib

from tain.assets.cache import Asset
from tain.assets.images import Image
from tain.assets.models.data import glow
from tain.assets.models.gltf_document import Document, decode, pick, sized
from tain.assets.texture import Texture
from tain.core.errors import AssetError
from tain.core.maths import to_srgb

T = TypeVar("T")

_WRAPS = {pygltflib.CLAMP_TO_EDGE: "clamp", pygltflib.MIRRORED_REPEAT: "mirror"}
_ALPHAS = {"MASK": "cutout", "BLEND": "blend"}
_SHEEN = 0.25  # the share of it that joins the colour; dark velvet gets all of its colour that way
_CLEAREST_GLASS = 0.2  # the opacity that stands in for full transmission


@dataclass
class _TextureTransform:
    offset: list[float] | None = None
    rotation: float = 0
    scale: list[float] | None = None
    texCoord: int | None = None


@dataclass
class _SpecularGlossiness:
    diffuseFactor: list[float] | None = None
    diffuseTexture: pygltflib.TextureInfo | None = None
    glossinessFactor: float = 1
    specularGlossinessTexture: pygltflib.TextureInfo | None = None


@dataclass
class _EmissiveStrength:
    emissiveStrength: float = 1


@dataclass
class _Sheen:
    sheenColorFactor: list[float] | None = None
    sheenColorTexture: pygltflib.TextureInfo | None = None


@dataclass
class _Transmission:
    transmissionFactor: float = 0


def extension(owner: Any, name: str, kind: type[T]) -> T:
    """An object's extension, at its defaults if it is absent."""
    return decode(kind, owner.extensions.get(name, {}), name)


class Materials:
    """Reads each material and image of a document once, if a surface uses it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._materials: dict[int, dict[str, Any]] = {}
        self._images: dict[int | None, Asset[Image]] = {}
        for number in range(len(document.root.images)):
            with suppress(AssetError):  # an image that cannot be read is no fault until it is used
                document.source.expect_image(*self._image_bytes(number))

    def get(self, number: int | None) -> tuple[dict[str, Any], str]:
        """A material's arguments and its name. A surface without one is plain matte white."""
        if number is None:
            return {}, ""
        material = pick(self.document.root.materials, number, "material")
        if number not in self._materials:
            self._materials[number] = self._convert(material)
        return self._materials[number], material.name or ""

    def _convert(self, material: Any) -> dict[str, Any]:
        pbr = material.pbrMetallicRoughness or pygltflib.PbrMetallicRoughness()
        if (older := "KHR_materials_pbrSpecularGlossiness") in material.extensions:
            glossy = extension(material, older, _SpecularGlossiness)
            gloss = glossy.glossinessFactor * (0.5 if glossy.specularGlossinessTexture else 1)
            pbr = pygltflib.PbrMetallicRoughness(
                baseColorFactor=glossy.diffuseFactor,
                baseColorTexture=glossy.diffuseTexture,
                metallicFactor=0,
                roughnessFactor=1 - gloss,
            )
        base = np.clip(sized(pbr.baseColorFactor, (1, 1, 1, 1), "baseColorFactor"), 0, 1)
        sheen = extension(material, "KHR_materials_sheen", _Sheen)
        if not sheen.sheenColorTexture:
            base[:3] += _SHEEN * np.array(sized(sheen.sheenColorFactor, (0, 0, 0), "sheenColorFactor"))
        alpha = _ALPHAS.get(material.alphaMode, "opaque")
        opacity = base[3] if alpha == "blend" else 1
        cutoff = 0.5 if material.alphaCutoff is None else max(material.alphaCutoff, 0)
        clearness = extension(material, "KHR_materials_transmission", _Transmission).transmissionFactor
        if clearness > 0 and alpha != "cutout" and not (pbr.metallicFactor >= 1 and not pbr.metallicRoughnessTexture):
            alpha, opacity = "blend", opacity * (1 - min(clearness, 1) * (1 - _CLEAREST_GLASS))
        strength = extension(material, "KHR_materials_emissive_strength", _EmissiveStrength).emissiveStrength
        arguments = {
            "color": to_srgb(base[:3]).tolist(),
            "texture": self._texture(pbr.baseColorTexture),
            "alpha": alpha,
            "opacity": opacity,
            "cutoff": cutoff / max(base[3], 1e-6) if alpha == "cutout" else cutoff,
            "double_sided": material.doubleSided,
        }
        if "KHR_materials_unlit" in material.extensions:
            return arguments | {"unlit": True}
        return arguments | {
            "roughness": np.clip(pbr.roughnessFactor, 0, 1),
            "metallic": np.clip(pbr.metallicFactor, 0, 1),
            "metal_rough_map": self._texture(pbr.metallicRoughnessTexture),
            "normal_map": self._texture(material.normalTexture),
            "normal_strength": getattr(material.normalTexture, "scale", 1),
            "occlusion_map": self._texture(material.occlusionTexture),
            "occlusion_strength": np.clip(getattr(material.occlusionTexture, "strength", 1), 0, 1),
            "emissive_map": self._texture(material.emissiveTexture),
            **glow(np.multiply(sized(material.emissiveFactor, (0, 0, 0), "emissiveFactor"), strength)),
        }

    def _texture(self, reference: Any) -> Texture | None:
        if reference is None:
            return None
        root = self.document.root
        texture = pick(root.textures, reference.index, "texture")
        others = (extension(texture, name, pygltflib.Texture) for name in ("EXT_texture_webp", "EXT_texture_avif"))
        image = next((each.source for each in (texture, *others) if each.source is not None), None)
        if image is None:
            return None
        if image not in self._images:
            self._images[image] = self.document.source.image(*self._image_bytes(image))
        sampler = pygltflib.Sampler() if texture.sampler is None else pick(root.samplers, texture.sampler, "sampler")
        moved = extension(reference, "KHR_texture_transform", _TextureTransform)
        across, down = sized(moved.scale, (1, 1), "a texture's scale")
        left, top = sized(moved.offset, (0, 0), "a texture's offset")
        return Texture(
            self._images[image],
            repeat=(across, down),
            offset=(left, top),
            rotation=math.degrees(moved.rotation),
            wrap=(_WRAPS.get(sampler.wrapS, "repeat"), _WRAPS.get(sampler.wrapT, "repeat")),
            smooth=sampler.magFilter != pygltflib.NEAREST,
            uv_set=(reference.texCoord or 0) if moved.texCoord is None else moved.texCoord,
        )

    def _image_bytes(self, number: int) -> tuple[bytes, str]:
        """An image's file, and what to call it in errors."""
        image = pick(self.document.root.images, number, "image")
        name = f"image {number}" if image.uri is None or image.uri.startswith("data:") else image.uri
        try:
            data = self.document.view(image.bufferView) if image.uri is None else self.document.fetch(image.uri)
        except ValueError as error:
            raise AssetError(str(error)) from None
        self.document.spend(len(data))
        return bytes(data), name
