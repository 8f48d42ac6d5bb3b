"""The window that plays a level. Only calling `play` imports pyglet."""

from __future__ import annotations

from collections.abc import Iterable

from tain.core.folders import PathLike


def play(
    level: PathLike = "showroom",
    *,
    size: Iterable[int] | None = None,
    fullscreen: bool = False,
    screen: int = 1,
    quality: str | None = None,
    samples: int | None = None,
    record: PathLike | None = None,
    replay: PathLike | None = None,
    traceback: bool = False,
) -> None:
    """Play a level in a window, with live editing, until the player or the level quits.

    A level can be its own program by ending with `if __name__ == "__main__": play(__file__)`.

    Args:
        level: A level's file, a model file, or a shipped level's name.
        size: Width and height in points. By default the level's `WindowSettings`, or 1280 by 720.
        fullscreen: Fill the screen.
        screen: Which screen, counting from 1.
        quality: A tier's name. By default "full", or "software" where there is no GPU.
        samples: For antialiasing. By default 4, or 1 where there is no GPU.
        record: A file to write the run's input to.
        replay: A file of recorded input to play back.
        traceback: Print the engine's own frames with each of the level's faults.
    """
    from tain.window.app import App

    with App(level, record=record, replay=replay, traceback=traceback) as app:
        app.open(size=size, fullscreen=fullscreen, screen=screen, quality=quality, samples=samples)
        app.run()
