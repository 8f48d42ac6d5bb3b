"""The window that plays a level. Only calling `play` imports pyglet."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from tain.assets.output import check_writable
from tain.core.folders import PathLike
from tain.playing.recording import Recording
from tain.saving.document import SaveError
from tain.scripts.finding import find_level
from tain.systems.platform.advice import display_advice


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
        quality: A tier's name. By default the best that is fast enough, or "software" where there is no GPU.
        samples: For antialiasing. By default 4, or 1 where there is no GPU.
        record: A file to write the run's input to.
        replay: A file of recorded input to play back.
        traceback: Print the engine's own frames with each of the level's faults.
    """
    find_level(level)
    if record is not None:
        _check_record(Path(record))
    from tain.systems.render.errors import GraphicsError
    from tain.systems.render.gl.context import HAS_DISPLAY

    if not HAS_DISPLAY:
        instead = f"`tain render {level} -o picture.png` needs none"
        raise GraphicsError(f"there is no display to open a window on. {display_advice()}. {instead}")
    from tain.window.app import App

    with App(level, record=record, replay=replay, traceback=traceback) as app:
        app.open(size=size, fullscreen=fullscreen, screen=screen, quality=quality, samples=samples)
        app.run()


def _check_record(path: Path) -> None:
    """A recording replaces only another, since `tain play --record level.py` is an easy slip to make."""
    check_writable(path)
    if path.exists() and path.stat().st_size:
        try:
            Recording(path)
        except SaveError:
            raise FileExistsError(f"{path} is not a recording, so it is left as it is. Record to a new name") from None
