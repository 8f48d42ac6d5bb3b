"""Named trade-offs between the picture and the frame rate."""

from __future__ import annotations

from dataclasses import dataclass, replace

from tain.core import limits
from tain.core.arguments import checked
from tain.core.errors import NotFoundError, suggestion
from tain.core.fields import to_integer


@dataclass(frozen=True)
class Quality:
    """How much work a frame may take. Change a named tier with `dataclasses.replace(QUALITIES["full"], ...)`.

    Attributes:
        name: What the window calls it.
        most_pixels: A larger picture is drawn with this many and scaled up. None draws every pixel.
        views: The budget of subviews, such as mirrors, for each camera.
        shadow_size: Pixels along a side of a directional light's shadow map. Other lights have half.
        soft_shadows: Four filtered taps of a shadow map instead of one.
        anisotropy: Texture taps along a slanted surface.
        blends_mipmaps: Read two mipmap levels, with `anisotropy`, instead of the nearest one.
        cubemap_size: A cap on `Reflective.resolution`.
        march_steps: Steps of a reflected ray through a cubemap. With 0, where it lands is guessed.
        capture_bounces: How deep flat mirrors go inside a cubemap.
        capture_lag: In a window, cubemaps and their faces take turns to be captured, and wait at most so many frames.
        fine_blur: Blur rough mirrors with a bell curve instead of a box.
        keeps_glare: Draw in half floats where glass or gloss may dim light that is brighter than white.
        traces: Follow real rays off chrome and through glass and water, in place of imitating them.
        blooms: Draw `Camera.bloom`.
        occlusion_pixels: `Camera.occlusion` is worked out for at most this many pixels of a view. 0 leaves it out.
    """

    name: str = "full"
    most_pixels: int | None = None
    views: int = 1024
    shadow_size: int = 2048
    soft_shadows: bool = True
    anisotropy: int = 8
    blends_mipmaps: bool = True
    cubemap_size: int = limits.CUBEMAP_RESOLUTION.most
    march_steps: int = 20
    capture_bounces: int = 2
    fine_blur: bool = True
    keeps_glare: bool = True
    traces: bool = False
    blooms: bool = True
    occlusion_pixels: int = 960 * 540
    capture_lag: int = 0

    def __post_init__(self) -> None:
        checked("Quality.capture_lag", to_integer, self.capture_lag, 0)
        limits.VIEWS.check(self.views, "Quality.views")
        limits.PICTURE_SIDE.check(self.shadow_size, "Quality.shadow_size")


_MEDIUM = Quality(
    "medium",
    1920 * 1080,
    views=256,
    shadow_size=1024,
    soft_shadows=False,
    anisotropy=4,
    cubemap_size=256,
    march_steps=16,
    capture_bounces=1,
    capture_lag=3,
    occlusion_pixels=640 * 360,
)
_SOFTWARE = replace(
    _MEDIUM,
    name="software",
    most_pixels=896 * 504,
    shadow_size=768,
    views=160,
    blends_mipmaps=False,
    cubemap_size=128,
    march_steps=0,
    capture_bounces=0,
    fine_blur=False,
    keeps_glare=False,
    blooms=False,
    occlusion_pixels=0,
)
QUALITIES = {quality.name: quality for quality in (Quality("traced", traces=True), Quality(), _MEDIUM, _SOFTWARE)}
"""Each ready-made `Quality`, by its name."""


def to_quality(quality: Quality | str) -> Quality:
    """A tier, or the one with this name."""
    if isinstance(quality, Quality):
        return quality
    if quality not in QUALITIES:
        raise NotFoundError(f"no quality {quality!r}; there are {list(QUALITIES)}.{suggestion(quality, QUALITIES)}")
    return QUALITIES[quality]
