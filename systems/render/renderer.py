"""Draws worlds, the same in a window and off-screen."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import esper

from tain.assets.texture import Cubemap
from tain.core import limits
from tain.core.arguments import checked
from tain.core.entity import EntityLike
from tain.core.errors import suggestion
from tain.core.fields import to_integer
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.interface.sprites import Sprite
from tain.systems.platform.heap import keep_scratch_memory
from tain.systems.render.errors import ShaderError
from tain.systems.render.fallback import Fallback, untraced
from tain.systems.render.passes.running import run_passes
from tain.systems.render.stats import FrameStats
from tain.systems.spatial.transforms import Poses
from tain.systems.tracing.errors import UntraceableError
from tain.systems.views.plan import ShotPlanner
from tain.systems.views.quality import Quality, to_quality
from tain.systems.views.settings import FrameSettings, frame_settings

if TYPE_CHECKING:
    from tain.systems.render.frame import Frame
    from tain.systems.render.gl.device import Device, DeviceInfo
    from tain.systems.render.gl.textures import Target

INSPECTIONS = ("stencil", "cubemap", "shadow")
_abandoned: list[Device] = []  # freed when the next renderer is made, as the collector may run in mid-frame


class Renderer:
    """Draws a world into pixels. Without a `window` it needs no display.

    ```python
    with Renderer(size=(640, 360)) as renderer:
        renderer.draw(world)
        pixels = renderer.read()
    ```

    `size`, `samples` and `quality` may be assigned between frames. `samples` above 1 smooths edges, up to what the
    device can do.
    """

    def __init__(
        self,
        size: tuple[int, int] = (640, 360),
        samples: int = 1,
        quality: Quality | str = "traced",
        *,
        window: Any = None,
    ) -> None:
        self.size, self.samples, self.quality = size, samples, quality
        self.inspect = None
        # Imported here, as they import pyglet.
        from tain.systems.render.frame import Frame
        from tain.systems.render.gl.device import Device
        from tain.systems.render.painter import Painter
        from tain.systems.render.passes.order import standard_passes
        from tain.systems.render.pool import Pool

        self.pixel_ratio = 1.0
        """Pixels to a point, for on-screen text and panels."""
        self.passes: list[esper.Processor] = standard_passes()
        """What a frame does, in order. Each `process` takes a `Frame`; insert your own anywhere.

        The passes that a world has from `add_pass` run among these while it is drawn.
        """
        self.stats = FrameStats()
        """What the last frame cost."""
        self._windowed = window is not None
        while _abandoned:
            _abandoned.pop().close()
        keep_scratch_memory()
        self._device = Device(window)
        self._painter, self._targets = Painter(self._device), Pool()
        self._new_frame = partial(Frame, planner=ShotPlanner(), painter=self._painter, targets=self._targets)
        self._output: Target | None = None
        self._fallback = Fallback()
        weakref.finalize(self, _abandoned.append, self._device)
        self._closed = False

    @property
    def size(self) -> tuple[int, int]:
        """The picture's width and height in pixels."""
        return self._size

    @size.setter
    def size(self, size: tuple[int, int]) -> None:
        try:
            width, height = (to_integer(side, low=1, limit=limits.PICTURE_SIDE) for side in size)
        except (TypeError, ValueError) as error:
            raise type(error)(
                f"a picture's size is its width and height in pixels, but got {size!r}: {error}"
            ) from None
        self._size = width, height

    @property
    def samples(self) -> int:
        """How many samples of each pixel were asked for."""
        return self._samples

    @samples.setter
    def samples(self, samples: int) -> None:
        self._samples = checked("samples", to_integer, samples, 1)

    @property
    def quality(self) -> Quality:
        """How much work a frame may take. A tier's name may be assigned."""
        return self._quality

    @quality.setter
    def quality(self, quality: Quality | str) -> None:
        self._quality = to_quality(quality)

    @property
    def inspect(self) -> str | None:
        """None, or what to show of the renderer's insides: "stencil", "cubemap" or "shadow"."""
        return self._inspect

    @inspect.setter
    def inspect(self, what: str | None) -> None:
        if what is not None and what not in INSPECTIONS:
            raise ValueError(f"inspect is None or one of {INSPECTIONS}, not {what!r}.{suggestion(what, INSPECTIONS)}")
        self._inspect = what

    @property
    def device(self) -> DeviceInfo:
        """The GL device: its `name`, `vendor`, `version`, whether it is `software`, and its `most_samples`."""
        return self._device.info

    @property
    def gl_objects(self) -> int:
        """How many GL objects it holds."""
        return len(self._device.objects)

    @property
    def shader_error(self) -> ShaderError | None:
        """What is wrong with an edited shader, while its last good text is still in use."""
        return self._painter.programs.error

    @property
    def tracing_error(self) -> str | None:
        """Why the `traced` tier is being drawn as `full`, if it is: the driver has failed, or a limit is passed."""
        return self._fallback.reason

    def draw(self, world: World, poses: Poses | None = None, overlay: Sequence[Sprite] = ()) -> None:
        """Draw a frame. It never changes the world. `poses` and `overlay` are for the window."""
        self._draw(world, poses, overlay)

    def _draw(self, world: World, poses: Poses | None, overlay: Sequence[Sprite], traces: bool = True) -> Frame:
        if not isinstance(world, World):
            raise TypeError(f"draw needs a World, such as load(level) gives, not {world!r}")
        quality, settings, picture = self._quality, frame_settings(world), (self._size, self._samples)
        taken_apart = self._inspect in ("stencil", "cubemap") or not (settings.stencil and settings.clips)
        if quality.traces and traces and not taken_apart and self._fallback.allows(world, picture):
            try:
                return self._run_passes(world, poses, overlay, quality, settings)
            except UntraceableError as error:
                self._fallback.refuse(world, picture, error)
        return self._run_passes(world, poses, overlay, untraced(quality) if quality.traces else quality, settings)

    def _run_passes(
        self, world: World, poses: Poses | None, overlay: Sequence[Sprite], quality: Quality, settings: FrameSettings
    ) -> Frame:
        self._begin()
        device, stats, size = self._device, FrameStats(), self._size
        device.draw_calls = device.triangles = device.uploads = 0
        window = self._window_target() if self._windowed else None
        frame = self._new_frame(
            world=world,
            poses=poses,
            overlay=overlay,
            size=size,
            samples=min(self._samples, device.info.most_samples),
            quality=quality,
            pixel_ratio=self.pixel_ratio,
            inspect=self._inspect,
            window=window,
            settings=settings,
            stats=stats,
        )
        run_passes(self.passes, frame)
        self._targets.sweep()
        self._painter.uploaded.sweep(self._painter.in_use)
        stats.draw_calls, stats.triangles, stats.uploads = device.draw_calls, device.triangles, device.uploads
        self._output, self.stats = frame.output, stats
        return frame

    def _window_target(self) -> Target:
        from tain.systems.render.gl.textures import Target

        return self._targets.get(("window", self._size), lambda: Target(self._device, self._size))

    def read(self) -> Array:
        """The last frame as height x width x 3 bytes, top row first."""
        self._begin()
        if self._output is None:
            raise RuntimeError("nothing has been drawn yet: call draw(world) before read()")
        return self._output.read()

    def capture(self, world: World, entity: EntityLike) -> Cubemap:
        """Draw a frame, and return what a `Reflective` entity sees, at its full resolution.

        Give the result, or the file that it is saved to, as `Reflective(cubemap=...)` to stop capturing it.
        """
        from tain.systems.render.passes.cubemaps import capture

        return Cubemap(capture(self._draw(world, None, (), traces=False), world.entity(entity)))

    def _begin(self) -> None:
        if self._closed:
            raise RuntimeError("this renderer is closed; draw and read inside its `with` block, or make a new one")
        self._device.begin()

    def close(self) -> None:
        """Free all that it holds. Harmless twice."""
        if not self._closed:
            self._closed = True
            self._device.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()
