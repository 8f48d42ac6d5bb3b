"""glTF's materials and textures as arguments for `Material`."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pygltflib

from tain.assets.cache import Asset
from tain.assets.images import Image
from tain.assets.models.data import glow
from tain.assets.models.gltf_document import Document, extension, pick, sized
from tain.assets.models.repaint import Finish, clear_map, from_specular, hard_edged
from tain.assets.texture import Texture
from tain.core.errors import AssetError
from tain.core.maths import to_srgb

_WRAPS = {pygltflib.CLAMP_TO_EDGE: "clamp", pygltflib.MIRRORED_REPEAT: "mirror"}
_ALPHAS = {"MASK": "cutout", "BLEND": "blend"}
_IMAGE_EXTENSIONS = ("EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu")
_SHEEN = 0.25  # the share of it that joins the colour; dark velvet gets all of its colour that way
_CLEAREST_GLASS = 0.8  # the share of the light behind it that full transmission lets through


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
    specularFactor: list[float] | None = None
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
    transmissionTexture: pygltflib.TextureInfo | None = None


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
        finish = self._finish(material)
        color, cover = finish.color[:3], finish.color[3]
        sheen = extension(material, "KHR_materials_sheen", _Sheen)
        if not sheen.sheenColorTexture:
            color = color + _SHEEN * np.array(sized(sheen.sheenColorFactor, (0, 0, 0), "sheenColorFactor"))
        alpha = _ALPHAS.get(material.alphaMode, "opaque")
        cutoff = 0.5 if material.alphaCutoff is None else max(material.alphaCutoff, 0)
        strength = extension(material, "KHR_materials_emissive_strength", _EmissiveStrength).emissiveStrength
        arguments = {
            "color": to_srgb(color).tolist(),
            "texture": finish.texture,
            "alpha": alpha,
            "opacity": cover if alpha == "blend" else 1,
            "cutoff": cutoff / max(cover, 1e-6) if alpha == "cutout" else cutoff,
            "double_sided": material.doubleSided,
        }
        arguments |= self._glass(material, finish, arguments)
        if "KHR_materials_unlit" in material.extensions:
            return arguments | {"unlit": True}
        return arguments | {
            "roughness": finish.roughness,
            "metallic": finish.metallic,
            "metal_rough_map": finish.metal_rough_map,
            "normal_map": self._texture(material.normalTexture),
            "normal_strength": getattr(material.normalTexture, "scale", 1),
            "occlusion_map": self._texture(material.occlusionTexture),
            "occlusion_strength": np.clip(getattr(material.occlusionTexture, "strength", 1), 0, 1),
            "emissive_map": self._texture(material.emissiveTexture),
            **glow(np.multiply(sized(material.emissiveFactor, (0, 0, 0), "emissiveFactor"), strength)),
        }

    def _finish(self, material: Any) -> Finish:
        if (older := "KHR_materials_pbrSpecularGlossiness") in material.extensions:
            glossy = extension(material, older, _SpecularGlossiness)
            diffuse = sized(glossy.diffuseFactor, (1, 1, 1, 1), "diffuseFactor")
            shine = (*sized(glossy.specularFactor, (1, 1, 1), "specularFactor"), glossy.glossinessFactor)
            maps = self._texture(glossy.diffuseTexture), self._texture(glossy.specularGlossinessTexture)
            return from_specular(self.document.source, np.clip(diffuse, 0, 1), np.clip(shine, 0, 1), *maps)
        pbr = material.pbrMetallicRoughness or pygltflib.PbrMetallicRoughness()
        return Finish(
            np.clip(sized(pbr.baseColorFactor, (1, 1, 1, 1), "baseColorFactor"), 0, 1),
            self._texture(pbr.baseColorTexture),
            np.clip(pbr.metallicFactor, 0, 1),
            np.clip(pbr.roughnessFactor, 0, 1),
            self._texture(pbr.metallicRoughnessTexture),
        )

    def _glass(self, material: Any, finish: Finish, solid: dict[str, Any]) -> dict[str, Any]:
        """What transmission changes in a material's arguments. Metal lets no light through."""
        transmission, source = extension(material, "KHR_materials_transmission", _Transmission), self.document.source
        clearness = min(transmission.transmissionFactor, 1) * _CLEAREST_GLASS
        if finish.metal_rough_map is None:
            clearness *= 1 - finish.metallic
        if clearness <= 0:
            return {}
        mask = clear_map(source, clearness, self._texture(transmission.transmissionTexture), finish)
        glass: dict[str, Any] = {"opacity_map": mask} if mask else {"opacity": solid["opacity"] * (1 - clearness)}
        if solid["alpha"] == "cutout":  # which cannot be see-through as well
            glass |= {"alpha": "blend", "texture": hard_edged(source, finish.texture, solid["cutoff"])}
        return glass

    def _texture(self, reference: Any) -> Texture | None:
        if reference is None:
            return None
        root = self.document.root
        texture = pick(root.textures, reference.index, "texture")
        others = (extension(texture, name, pygltflib.Texture) for name in _IMAGE_EXTENSIONS)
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
