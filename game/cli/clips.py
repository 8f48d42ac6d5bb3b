"""Encoding frames as a video or an animated GIF."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from PIL import Image

from tain.assets.output import replacing
from tain.core import limits
from tain.core.maths import Array

AV_ADVICE = 'install the av extra, with `pip install "av>=17"`'
GIF_FPS = 50  # the most: browsers slow down a frame that lasts under 20 ms

_H264 = ("libx264", {"crf": "17"})
_VIDEOS = {
    ".mp4": ("mp4", *_H264),
    ".mov": ("mov", *_H264),
    ".mkv": ("matroska", *_H264),
    ".webm": ("webm", "libvpx-vp9", {"crf": "24", "b": "0", "cpu-used": "4"}),
}
_BT709 = 1  # FFmpeg's number for it; without the tag, players guess and colours shift
CLIP_SUFFIXES = (*_VIDEOS, ".gif")


def check_clip(path: Path, size: tuple[int, int], frames: int) -> None:
    """Raise now if such a clip could not be encoded."""
    limits.CLIP_FRAMES.check(frames, str(path))
    if path.suffix.lower() == ".gif":
        limits.GIF_PIXELS.check(size[0] * size[1] * frames, str(path))
    elif find_spec("av") is None:
        raise RuntimeError(f"to write {path}, {AV_ADVICE}; a .gif needs nothing more")


def save_clip(frames: Iterable[Array], path: Path, size: tuple[int, int], fps: Fraction) -> None:
    """Write frames of RGB bytes in the format that the path's suffix names."""
    with replacing(path) as draft:
        if path.suffix.lower() == ".gif":
            pictures = _timed_pictures(frames, fps)
            next(pictures).save(draft, "GIF", save_all=True, append_images=pictures, loop=0)
        else:
            _save_video(frames, draft, size, fps, *_VIDEOS[path.suffix.lower()])


def _timed_pictures(frames: Iterable[Array], fps: Fraction) -> Iterator[Image.Image]:
    for number, pixels in enumerate(frames):
        settled = len(pixels) * len(pixels[0]) // 100  # refining the palette until then keeps small vivid things vivid
        picture = Image.fromarray(pixels).quantize(kmeans=settled)
        # A GIF counts in hundredths of a second. Rounding each frame's start, not its length, keeps the pace.
        picture.info["duration"] = 10 * (round(100 * (number + 1) / fps) - round(100 * number / fps))
        yield picture


def _save_video(
    frames: Iterable[Array], path: Path, size: tuple[int, int], fps: Fraction, kind: str, codec: str, options: Any
) -> None:
    import av

    with path.open("wb") as file, av.open(file, "w", format=kind) as container:
        stream: Any = container.add_stream(codec, rate=fps, options=options)
        encoder = stream.codec_context
        encoder.width, encoder.height = size
        encoder.pix_fmt = "yuv444p" if size[0] % 2 or size[1] % 2 else "yuv420p"  # half-size colour needs even sides
        encoder.colorspace = encoder.color_primaries = _BT709
        for pixels in frames:
            frame = av.VideoFrame.from_ndarray(pixels.copy(), format="rgb24")
            container.mux(stream.encode(frame.reformat(format=encoder.pix_fmt, dst_colorspace="ITU709")))
        container.mux(stream.encode())
