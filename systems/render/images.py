"""Images as textures, and the samplers that read them."""

from __future__ import annotations

import numpy as np

from tain.assets.cache import Asset
from tain.assets.geometry import Geometry
from tain.assets.images import Image, as_rgba
from tain.assets.texture import Texture
from tain.core.maths import Array
from tain.systems.render.gl.device import Device
from tain.systems.render.gl.textures import GreyTexture, Sampler, Texture2D
from tain.systems.render.pool import Pool
from tain.systems.views.quality import Quality

_LARGE = 2048 * 2048  # pixels, from which grey stays grey; software GL compiles its shaders again for each format


class Images:
    """Uploads each image once for each way that it is read: as "color", "transparent", "data" or "gloss"."""

    def __init__(self, device: Device, pool: Pool) -> None:
        self.device, self.pool = device, pool
        self._samplers: dict[tuple[str, tuple[str, str], int], Sampler] = {}

    def sampler(self, kind: str, wrap: tuple[str, str] = ("clamp", "clamp"), anisotropy: int = 1) -> Sampler:
        """The one sampler with these settings."""
        key = (kind, wrap, anisotropy)
        if key not in self._samplers:
            self._samplers[key] = Sampler(self.device, *key)
        return self._samplers[key]

    def texture(self, image: Asset[Image], use: str) -> Texture2D:
        """An image's texture, with mipmaps."""
        return self.pool.get(((image, image.revision), use), lambda: self.upload(image.value, use, mipmaps=True))

    def upload(self, image: Image, use: str, mipmaps: bool) -> Texture2D:
        """A new texture, which the caller must delete."""
        pixels = image.pixels
        while max(pixels.shape[:2]) > self.device.largest_texture:
            pixels = _halved(pixels)
        if pixels.shape[2] == 1 and pixels.size >= _LARGE and not image.hdr:
            return GreyTexture(self.device, pixels, use not in ("data", "gloss"), mipmaps)
        if use == "gloss":
            grey = (
                pixels[..., -1]
                if image.transparency != "opaque"
                else pixels[..., : 1 + 2 * (pixels.shape[2] > 2)].mean(2)
            )
            format, pixels = "grey", np.rint(grey.clip(0, 1) * 255 if image.hdr else grey).astype(np.uint8)
        elif image.hdr:
            format, pixels = "half", as_rgba(pixels.clip(0, 60000).astype(np.float16), 1)
        else:
            format, pixels = "bytes" if use == "data" else "srgb", as_rgba(pixels, 255)
            pixels = _bled(pixels) if use == "transparent" else pixels
        return Texture2D(self.device, format, (pixels.shape[1], pixels.shape[0]), pixels, mipmaps)

    def bound(
        self, texture: Texture, use: str, geometry: Geometry | None, quality: Quality
    ) -> tuple[Texture2D, tuple[Sampler, Sampler]]:
        """A texture and its samplers on a geometry: a coarse one and a fine one."""
        wrap = texture.wrap or (("clamp", "clamp") if _stays_inside(texture, geometry) else ("repeat", "repeat"))
        coarse = self.sampler("bilinear" if texture.smooth else "blocky", wrap)
        sharp = texture.smooth and quality.blends_mipmaps
        return self.texture(texture.image, use), (
            coarse,
            self.sampler("trilinear", wrap, quality.anisotropy) if sharp else coarse,
        )


def _stays_inside(texture: Texture, geometry: Geometry | None) -> bool:
    """Whether a mesh shows the image once at most, so that its far edge should not bleed in."""
    if geometry is None or geometry.uv_bounds is None:
        return False
    uvs = geometry.uv_bounds[geometry.uv_set_for(texture.uv_set)]
    matrix = np.array(texture.uv_matrix).reshape(2, 3)
    return bool(np.abs(uvs @ matrix[:, :2].T + matrix[:, 2] - 0.5).max() <= 0.5 + 1e-5)


def _bled(pixels: Array) -> Array:
    """With clear pixels in the colour of solid ones nearby, or filtering would draw theirs as a fringe."""
    import PIL.Image

    picture, bled = PIL.Image.fromarray(pixels), pixels.copy()
    clear, reduced = pixels[..., 3] < 8, picture
    while clear.any() and max(reduced.size) > 1:  # ever further afield, since small mipmaps mix pixels from afar
        reduced = reduced.reduce(8)  # this and `resize` weigh by alpha
        reduced.putalpha(reduced.getchannel("A").point(lambda alpha: 255 * (alpha >= 8)))
        nearby = np.asarray(reduced.resize(picture.size, PIL.Image.Resampling.BILINEAR))
        found = clear & (nearby[..., 3] >= 64)
        bled[found, :3] = nearby[found, :3]
        clear &= ~found
    return bled


def _halved(pixels: Array) -> Array:
    """Half as long along its longer side."""
    axis = int(pixels.shape[1] > pixels.shape[0])
    lines = pixels.swapaxes(0, axis)
    return ((lines[:-1:2].astype(np.float32) + lines[1::2]) / 2).astype(pixels.dtype).swapaxes(0, axis)
