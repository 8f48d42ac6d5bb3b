"""Sizes past which input is refused at once. Each lies well above real use."""

from dataclasses import dataclass

from tain.core.errors import LimitError


@dataclass(frozen=True)
class Limit:
    """The most there may be of something."""

    what: str
    most: int

    def check(self, amount: float, where: str = "") -> None:
        """Raise `LimitError` if `amount` is past the limit. `where` names the file or field."""
        if amount > self.most:
            prefix = f"{where}: " if where else ""
            raise LimitError(f"{prefix}{amount:,.0f} is past the limit of {self.most:,} {self.what}")


SEGMENTS = Limit("mesh segments", 1024)
MIRROR_PLANES = Limit("planes in one mirror", 64)
CUBEMAP_RESOLUTION = Limit("pixels along a cubemap's side", 2048)
PICTURE_SIDE = Limit("pixels along a picture's side", 8192)
BOUNCES = Limit("bounces", 64)
VIEWS = Limit("mirror views in a frame", 8192)
SUNS = Limit("directional lights", 8)
LAMPS = Limit("point and spot lights", 64)
IMAGE_PIXELS = Limit("pixels in an image", 16384 * 8192)
