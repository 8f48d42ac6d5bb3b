"""Helpers for testing a game: scripted input, waiting for something to happen, and comparing pictures."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import numpy as np

from tain.assets.images import read_image
from tain.assets.output import save_picture
from tain.core.clock import STEPS_PER_SECOND
from tain.core.folders import PathLike
from tain.core.maths import Array
from tain.core.world import World
from tain.systems.views.quality import Quality

__all__ = ["compare_picture", "hold", "run_script", "run_until"]

T = TypeVar("T")


def hold(world: World, *keys: str, seconds: float) -> None:
    """Run for a time with these keys or actions held down, and then let them up."""
    run_script(world, [(keys, seconds)])


def run_script(world: World, script: Iterable[tuple[str | Iterable[str], float]]) -> None:
    """Play `(keys, seconds)` pairs in turn: `[("d", 1), ("d space", 0.1), ("", 2)]`.

    Each pair runs for at least one step. A key in two pairs running stays down between them.
    """
    down: list[str] = []
    try:
        for keys, seconds in script:
            wanted = keys.split() if isinstance(keys, str) else list(keys)
            for key in set(down).difference(wanted):
                world.input.release(key)
            for key in wanted:
                world.input.press(key)
            down = wanted
            world.step(max(round(seconds * STEPS_PER_SECOND), 1))
    finally:
        for key in down:
            world.input.release(key)


def run_until(world: World, condition: Callable[[], T], seconds: float = 10) -> T:
    """Step until `condition()` is true, and return what it gave. Fails if that takes longer than `seconds` of play."""
    __tracebackhide__ = True
    steps_left = round(seconds * STEPS_PER_SECOND)
    while not (result := condition()):
        if steps_left <= 0:
            raise AssertionError(f"the condition still gave {result!r} after {seconds:g} s of play")
        world.step()
        steps_left -= 1
    return result


def compare_picture(
    world: World,
    path: PathLike,
    *,
    size: tuple[int, int] = (320, 180),
    tolerance: int = 8,
    share: float = 0.002,
    quality: Quality | str = "traced",
    update: bool = False,
) -> None:
    """Draw a world, and fail unless it looks like a stored picture.

    On failure it writes `NAME.actual.png` and `NAME.diff.png` beside that, with the wrong pixels in magenta.

    Args:
        world: What to draw.
        path: The stored picture, a PNG.
        size: Its width and height.
        tolerance: How far a channel may be off, out of 255, before its pixel counts as wrong.
        share: The share of pixels that may be wrong, since drivers differ along edges.
        quality: The tier to draw it at.
        update: Store what is drawn as the picture to expect.
    """
    __tracebackhide__ = True
    from tain import Renderer

    with Renderer(size=size, quality=quality) as renderer:
        renderer.draw(world)
        drawn = renderer.read()
    stored = Path(path)
    actual, difference = stored.with_suffix(".actual.png"), stored.with_suffix(".diff.png")
    actual.unlink(missing_ok=True)
    difference.unlink(missing_ok=True)
    stored.parent.mkdir(parents=True, exist_ok=True)
    if update:
        save_picture(drawn, stored)
    elif problem := _mismatch(drawn, stored, difference, tolerance, share):
        save_picture(drawn, actual)
        raise AssertionError(f"{problem}. If {actual} is right, run pytest with --tain-update to store it")


def _mismatch(drawn: Array, stored: Path, difference: Path, tolerance: int, share: float) -> str | None:
    if not stored.exists():
        return f"there is no stored picture {stored}"
    expected = read_image(stored).pixels
    if expected.shape[:2] != drawn.shape[:2]:
        return f"{stored} is {expected.shape[1]}x{expected.shape[0]}, not {drawn.shape[1]}x{drawn.shape[0]}"
    colors = expected[..., : 3 if expected.shape[2] >= 3 else 1]
    wrong = np.abs(drawn.astype(int) - colors).max(-1) > tolerance
    if wrong.mean() <= share:
        return None
    save_picture(np.where(wrong[..., None], (255, 0, 255), drawn // 4).astype(np.uint8), difference)
    return f"{wrong.mean():.2%} of pixels differ from {stored}, and {share:.2%} may; {difference} shows which"
