"""The window's options on a command line, which `tain play` and a built game share."""

from __future__ import annotations

import argparse
import re

from tain.systems.views.quality import QUALITIES

WINDOW_OPTIONS = ("size", "fullscreen", "screen", "quality", "samples")


def add_window_options(parser: argparse.ArgumentParser) -> None:
    """Add one for each of `WINDOW_OPTIONS`."""
    add = parser.add_argument
    add("--size", metavar="WxH", type=parse_size, help="the window's size in points (default: 1280x720)")
    add("--fullscreen", action="store_true", help="fill the screen")
    add("--screen", metavar="N", type=parse_count, default=1, help="which screen, from 1")
    add("--quality", choices=QUALITIES, help="default: the best that is fast enough, or software with no GPU")
    add("--samples", metavar="N", type=parse_count, help="for antialiasing (default: 4, or 1 with no GPU)")


def parse_size(text: str) -> tuple[int, int]:
    """A width and a height, from text such as 1280x720."""
    match = re.fullmatch(r"([1-9][0-9]*)[xX]([1-9][0-9]*)", text)
    if match is None:
        raise argparse.ArgumentTypeError(f"expected a width and a height such as 1280x720, not {text!r}")
    return int(match[1]), int(match[2])


def parse_count(text: str) -> int:
    """A whole number from 1 up."""
    if not re.fullmatch(r"[1-9][0-9]*", text):
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)
