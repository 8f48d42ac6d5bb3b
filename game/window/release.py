"""A game as its player gets it. Whatever goes wrong ends it, with a plain message and a report for its author."""

from __future__ import annotations

import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tain.core.folders import save_folder
from tain.playing.fault_report import write_report
from tain.playing.player_loop import PlayerLoop
from tain.scripts.faults import Fault
from tain.systems.platform.advice import display_advice, graphics_advice
from tain.systems.render.errors import GraphicsError, ShaderError
from tain.window.alert import alert
from tain.window.icon import read_icon

if TYPE_CHECKING:
    from tain.window.app import App


class Release(NamedTuple):
    """A game, by the name and the version that its players know. `source` is what its author calls the level."""

    level: Path
    source: str
    name: str
    version: str | None = None
    icon: Path | None = None


def user_folder(name: str) -> Path:
    """This user's folder for the game of that name."""
    return save_folder(folder_name(name))


def folder_name(name: str) -> str:
    """A game's name without the signs that `save_folder` refuses."""
    return " ".join(re.findall(r"\w(?:[\w.+'-]*\w)?", name)) or "game"


def play_release(game: Release, **window: Any) -> None:
    """Play a game in a window that `App.open` is given these options for. A fault is told, and then raised again."""
    app = None
    try:
        from tain.systems.render.gl.context import HAS_DISPLAY

        if not HAS_DISPLAY:
            raise GraphicsError(f"there is no display to open a window on. {display_advice()}")
        from tain.window.app import App

        with App(game.level, game.name, user_folder(game.name) / "screenshots") as app:
            app.open(**window)
            if game.icon:
                app.surface.set_icon(read_icon(game.icon))
            app.run()
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if not (isinstance(error, SystemExit) and not error.code):  # which is a way to quit
            tell_of_fault(game, error, app)
            raise


def tell_of_fault(game: Release, error: BaseException, app: App | None = None) -> None:
    """Write the report, and tell the player where it is."""
    loop = getattr(app, "loop", None)
    facts = {"Game": f"{game.name} {game.version or ''}".strip()}
    if isinstance(loop, PlayerLoop) and app is not None:
        facts |= {"Level": loop.path.name, "Graphics": app.graphics}
    if isinstance(error, GraphicsError) and not isinstance(error, ShaderError):
        text = f"It could not open its window, which needs a desktop with OpenGL 3.3. {graphics_advice()}."
    else:
        text = "Sorry: something went wrong, and the game has had to close."
    with suppress(OSError):  # a full disk
        report = write_report(
            user_folder(game.name) / "faults", Fault.of(error), facts, game.source, loop and loop.tape
        )
        text += f"\n\nTo help its author mend this, please send the files in this folder:\n\n{report}"
    heading = f"{game.name} has stopped"
    with suppress(OSError, UnicodeError):
        print(heading, text, sep="\n\n", file=sys.stderr, flush=True)
    alert(heading, text)
