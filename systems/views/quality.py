"""Named trade-offs between the picture and the frame rate."""

from __future__ import annotations

from dataclasses import dataclass

from tain.core import limits
from tain.core.errors import NotFoundError, suggestion


@dataclass(frozen=True)
class Quality:
    """How much work a frame may take. Change a named tier with `dataclasses.replace(QUALITIES["full"], ...)`.

    Attributes:
        name: What the window calls it.
        most_pixels: A larger picture is drawn with this many and scaled up. None draws every pixel.
        views: The budget of mirror views for each camera.
        shadow_size: Pixels along a side of a directional light's shadow map. Other lights have half.
        soft_shadows: Four filtered taps of a shadow map instead of one.
        anisotropy: Texture taps along a slanted surface.
        blends_mipmaps: Read two mipmap levels instead of the nearest one.
        cubemap_size: A cap on `Reflective.resolution`.
        march_steps: Steps of a reflected ray through a cubemap. With 0, where it lands is guessed.
        capture_bounces: How deep flat mirrors go inside a cubemap.
        blur_taps: Samples to each side of a rough mirror's pixel.
    """

    name: str = "full"
    most_pixels: int | None = None
    views: int = 1024
    shadow_size: int = 2048
    soft_shadows: bool = True
    anisotropy: int = 8
    blends_mipmaps: bool = True
    cubemap_size: int = limits.CUBEMAP_RESOLUTION.most
    march_steps: int = 24
    capture_bounces: int = 2
    blur_taps: int = 10

    def __post_init__(self) -> None:
        limits.VIEWS.check(self.views, "Quality.views")
        limits.PICTURE_SIDE.check(self.shadow_size, "Quality.shadow_size")


QUALITIES = {
    quality.name: quality
    for quality in (
        Quality(),
        Quality("medium", 1920 * 1080, 256, 1024, False, 1, True, 256, 16, 1, 6),
        Quality("software", 960 * 540, 64, 1024, False, 1, False, 128, 0, 0, 3),
    )
}


def to_quality(quality: Quality | str) -> Quality:
    """A tier, or the one with this name."""
    if isinstance(quality, Quality):
        return quality
    if quality not in QUALITIES:
        raise NotFoundError(f"no quality {quality!r}; there are {list(QUALITIES)}.{suggestion(quality, QUALITIES)}")
    return QUALITIES[quality]
