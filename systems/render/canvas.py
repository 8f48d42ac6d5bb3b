"""What a tree of views is drawn on."""

from __future__ import annotations

from tain.systems.render.gl.device import Device, Resource
from tain.systems.render.gl.textures import GpuTexture, Target, Texture2D


class Canvas:
    """Targets of one size that share a depth-stencil buffer, each made when it is first wanted."""

    def __init__(self, device: Device, size: tuple[int, int], samples: int = 1) -> None:
        self.device, self.size, self.samples = device, size, samples
        self._owned: list[Resource] = []
        self._depths: dict[int, Texture2D] = {}
        self._targets: dict[tuple[object, ...], Target] = {}
        self._aside: Canvas | None = None

    def aside(self) -> Canvas:
        """Another like it, with a depth-stencil buffer of its own."""
        self._aside = self._aside or Canvas(self.device, self.size, self.samples)
        return self._aside

    def target(self, name: object, format: str, resolved: bool = False, depth: bool = True) -> Target:
        """A target with a texture of its own. A `resolved` one has one sample, whatever the canvas has."""
        samples = 1 if resolved else self.samples
        key = (name, format, samples, depth)
        if key not in self._targets:
            color = Texture2D(self.device, format, self.size, samples=samples)
            self._owned.append(color)
            self._targets[key] = self.over(color, samples=samples if depth else 0)
        return self._targets[key]

    def over(self, color: GpuTexture, face: int = 0, samples: int = 1) -> Target:
        """A new target that draws into a given texture, with the depth buffer of this many samples, if any."""
        if samples and samples not in self._depths:
            self._depths[samples] = Texture2D(self.device, "depth_stencil", self.size, samples=samples)
            self._owned.append(self._depths[samples])
        target = Target(self.device, self.size, color, self._depths.get(samples), face)
        self._owned.append(target)
        return target

    def delete(self) -> None:
        """Free all of it."""
        for resource in self._owned:
            resource.delete()
        if self._aside:
            self._aside.delete()
