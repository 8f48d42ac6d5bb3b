"""Running a level with no window, and drawing it to a picture or a clip."""

from __future__ import annotations

import math
import sys
from collections.abc import Generator, Sequence
from contextlib import closing
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tain.assets.output import check_writable, save_picture
from tain.cli.clips import GIF_FPS, check_clip, save_clip
from tain.core import limits
from tain.core.clock import STEPS_PER_SECOND
from tain.core.maths import Array
from tain.playing.recording import Recording
from tain.scripts.world import load
from tain.systems.particles.interpolation import FrameInterpolation
from tain.systems.render.renderer import Renderer


class RenderOptions(NamedTuple):
    """What to draw and how: the options of `tain render`."""

    level: str
    size: tuple[int, int]
    time: float | None
    samples: int
    quality: str
    inspect: str | None
    replay: Path | None


def export_picture(options: RenderOptions, path: Path) -> None:
    """Write one frame. With a recording and no time, it is the recording's last."""
    limits.RENDER_SECONDS.check(options.time or 0)
    check_writable(path)
    recording = None if options.replay is None else Recording(options.replay)
    step = len(recording or ()) if options.time is None else round(options.time * STEPS_PER_SECOND)
    (pixels,) = _frames(options, recording, [Fraction(step)])
    save_picture(pixels, path)


def export_clip(options: RenderOptions, path: Path, seconds: float, fps: Fraction) -> None:
    """Write a clip. The moment at its very end is left out, so that a whole turn loops."""
    from tqdm import tqdm

    if path.suffix.lower() == ".gif" and fps > GIF_FPS:
        print(f"A GIF plays at most {GIF_FPS} frames a second, so it gets that many.", file=sys.stderr)
        fps = Fraction(GIF_FPS)
    limits.RENDER_SECONDS.check((options.time or 0) + seconds)
    count = max(round(Fraction(seconds) * fps), 1)
    check_writable(path)
    check_clip(path, options.size, count)
    recording = None if options.replay is None else Recording(options.replay)
    # Spread over exactly the time asked for, even if that is no whole number of frames, or a loop would skip.
    start, length = (Fraction(time).limit_denominator() * STEPS_PER_SECOND for time in (options.time or 0, seconds))
    moments = [round(start) + length * number / count for number in range(count)]
    with closing(_frames(options, recording, moments)) as frames:
        first = next(frames)  # so that a mistake in the level comes before the progress bar
        with tqdm(chain([first], frames), path.name, count, unit="frame") as counted:
            save_clip(counted, path, options.size, fps)


def _frames(
    options: RenderOptions, recording: Recording | None, moments: Sequence[Fraction]
) -> Generator[Array, None, None]:
    """The picture at each moment, counted in steps. A moment inside a step is drawn part of the way through it."""
    with Renderer(options.size, options.samples, options.quality) as renderer:
        renderer.inspect = options.inspect
        world, between, played = load(options.level), FrameInterpolation(), 0
        world.input.window_size = options.size
        for moment in moments:
            for index in range(played, math.ceil(moment)):
                drawn = index + 1 > moment
                if drawn:
                    between.before(world)
                if recording and index < len(recording):
                    recording.play(world, index, index + 1)
                else:
                    world.step()
                if drawn:
                    between.after(world)
            played = math.ceil(moment)
            renderer.draw(world, between.poses(world, float(1 + moment - played)))
            yield renderer.read()
