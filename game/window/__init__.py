"""The window that plays a level. Only calling `play` imports pyglet."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tain.assets.output import check_writable
from tain.core.folders import PathLike
from tain.playing.recording import Recording
from tain.saving.document import SaveError
from tain.scripts.finding import find_level
from tain.scripts.project import project_of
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
    release: bool = False,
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
        release: Play it as a built game is played: with no edits, history or developer's keys. A fault ends it.
    """
    path = find_level(level)
    window: dict[str, Any] = {
        "size": size,
        "fullscreen": fullscreen,
        "screen": screen,
        "quality": quality,
        "samples": samples,
    }
    if release:
        if record is not None or replay is not None:
            raise ValueError("a release keeps its own recording, for its fault reports. Record and replay without it")
        from tain.window.release import Release, play_release

        project = project_of(path)
        game = Release(path, project.name_of(path), project.name, project.version, project.icon)
        return play_release(game, **window)
    if record is not None:
        _check_record(Path(record))
    from tain.systems.render.errors import GraphicsError
    from tain.systems.render.gl.context import HAS_DISPLAY

    if not HAS_DISPLAY:
        instead = f"`tain render {level} -o picture.png` needs none"
        raise GraphicsError(f"there is no display to open a window on. {display_advice()}. {instead}")
    from tain.window.developer import DeveloperApp

    with DeveloperApp(level, record=record, replay=replay, traceback=traceback) as app:
        app.open(**window)
        app.run()


def _check_record(path: Path) -> None:
    """A recording replaces only another, since `tain play --record level.py` is an easy slip to make."""
    check_writable(path)
    if path.exists() and path.stat().st_size:
        try:
            Recording(path)
        except SaveError:
            raise FileExistsError(f"{path} is not a recording, so it is left as it is. Record to a new name") from None
