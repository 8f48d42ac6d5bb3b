"""The `tain` command."""

from __future__ import annotations

import argparse
import io
import math
import os
import signal
import sys
from collections.abc import Sequence
from fractions import Fraction
from importlib.metadata import version
from pathlib import Path
from typing import Any

from tain.assets.output import PICTURE_OPTIONS
from tain.cli.catalogue import copy_level
from tain.cli.clips import CLIP_SUFFIXES
from tain.cli.doctor import doctor
from tain.cli.export import RenderOptions, export_clip, export_picture
from tain.cli.scaffold import installed_from, new_project
from tain.scripts.faults import Fault
from tain.scripts.finding import describe, shipped_levels
from tain.systems.render.renderer import INSPECTIONS
from tain.systems.views.quality import QUALITIES
from tain.window import play
from tain.window.ending import taking_signals
from tain.window.options import WINDOW_OPTIONS, add_window_options, parse_count, parse_size

MISTAKE, USAGE, INTERRUPTED = 1, 2, 130  # exit statuses
_LEVEL = "a level's .py file, a model file, or a shipped level's name"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows cannot take every path's letters
    parser = _parser()
    options = parser.parse_args(arguments)
    if "run" not in options:
        parser.exit(USAGE, parser.format_help())
    if problem := options.check(options):
        options.refuse(problem)
    try:
        with taking_signals(signal.default_int_handler):  # so that being told to end tidies up too
            return options.run(options) or 0
    except KeyboardInterrupt:
        print("tain: interrupted", file=sys.stderr)
        return INTERRUPTED
    except (Exception, SystemExit) as error:  # a level's exit() is a mistake like any other
        fault = Fault.of(error)
        print(fault.traceback if "traceback" in options else f"tain: {fault}", file=sys.stderr)
        return MISTAKE


def _parser() -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument(
        "--traceback", action="store_true", default=argparse.SUPPRESS, help="show the engine's own frames in an error"
    )
    parser = argparse.ArgumentParser(
        "tain",
        description="A Python game engine whose mirrors are right.",
        epilog="Start with `tain play`. `tain COMMAND --help` lists a command's options.",
        parents=[common],
    )
    parser.add_argument("--version", action="version", version=f"tain {version('tain')}")
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, run: Any, check: Any = lambda options: None) -> argparse.ArgumentParser:
        made = commands.add_parser(name, help=run.__doc__, description=run.__doc__, parents=[common])
        made.set_defaults(run=run, check=check, refuse=made.error)
        return made

    command("new", _new).add_argument("folder", metavar="DIR", type=_path, help="the project's folder")
    _play_options(command("play", _play))
    _render_options(command("render", _render, _wrong_output))
    _build_options(command("build", _build))
    command("levels", _levels)
    add = command("copy", _copy).add_argument
    add("name", metavar="LEVEL", help="a shipped level's name")
    add("destination", metavar="WHERE", nargs="?", type=_path, default=".", help="a folder or .py file (default: here)")
    command("doctor", _doctor)
    return parser


def _new(options: argparse.Namespace) -> None:
    """Write a small playable project, with tests. It never overwrites."""
    origin = installed_from()
    new_project(options.folder, origin)
    commands = (f"cd {_quoted(options.folder)}", "pip install .", "tain play main.py", "python -m pytest")
    print("Wrote a new project. Next:\n", *commands, sep="\n    ")
    print("\nThe pip line adds pytest and the inspector to this environment.")
    if origin is None:
        print("It is not known where this tain came from, so pyproject.toml leaves it out. Fill in its line there.")
    elif origin.startswith(("file:", "git+file:")):
        print("The project takes tain from this computer. README.md says what to change before you share its source.")


def _play_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", nargs="?", default="showroom", help=f"{_LEVEL} (default: showroom)")
    add_window_options(parser)
    add("--record", metavar="FILE", type=_path, help="write the run's input to a file")
    add("--replay", metavar="FILE", type=_path, help="play recorded input back")
    add("--release", action="store_true", help="as a built game: no edits, history or developer's keys")


def _play(options: argparse.Namespace) -> None:
    """Play a level in a window. Saving its file changes the running game."""
    passed = (*WINDOW_OPTIONS, "record", "replay", "release")
    play(options.level, traceback="traceback" in options, **{name: getattr(options, name) for name in passed})


def _render_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", help=_LEVEL)
    add("-o", "--output", metavar="FILE", type=_path, required=True, help="a picture, a video or a GIF, by its suffix")
    add("--size", metavar="WxH", type=parse_size, default=(1280, 720), help="in pixels (default: 1280x720)")
    add("--time", metavar="SECONDS", type=_seconds, help="run the level for this long first")
    add("--seconds", metavar="SECONDS", type=_seconds, help="write a clip of this length")
    add("--fps", metavar="N", type=_rate, default="30", help="a clip's frames a second (default: 30)")
    add("--samples", metavar="N", type=parse_count, default=4, help="for antialiasing (default: 4)")
    add("--quality", choices=QUALITIES, default="traced", help="default: traced")
    add("--inspect", choices=INSPECTIONS, help="show one of the renderer's inner pictures")
    add("--replay", metavar="FILE", type=_path, help="give the level recorded input")


def _wrong_output(options: argparse.Namespace) -> str | None:
    output, suffix = options.output, options.output.suffix.lower()
    if suffix not in (*PICTURE_OPTIONS, *CLIP_SUFFIXES):
        pictures, clips = ", ".join(PICTURE_OPTIONS), ", ".join(CLIP_SUFFIXES)
        return f"{output} names no known format. Pictures end in {pictures}; clips in {clips}"
    if options.seconds is not None and suffix not in CLIP_SUFFIXES:
        return f"--seconds makes a clip, and {output} is a picture. Use --time, or a .mp4 or .gif"
    if options.seconds == 0 or (options.seconds is None and suffix not in PICTURE_OPTIONS):
        return f"give the length of {output}, as in --seconds 5"
    return None


def _render(options: argparse.Namespace) -> None:
    """Draw a level to a picture, a video or a GIF. It needs no display."""
    wanted = RenderOptions(*(getattr(options, name) for name in RenderOptions._fields))
    if options.seconds is None:
        export_picture(wanted, options.output)
    else:
        export_clip(wanted, options.output, options.seconds, options.fps)
    print(f"Wrote {options.output}")


def _build_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", help=f"the game's first level: {_LEVEL}")
    add("-o", "--output", metavar="DIR", type=_path, required=True, help="a new folder, or an earlier build's")
    add("--name", help="the program's name (default: the project's in pyproject.toml, or the level's)")
    add("--version", help="the game's version (default: the project's)")
    add("--icon", metavar="FILE", type=_path, help="a picture, best a square PNG")
    add("--zip", action="store_true", help="also pack the folder as DIR.zip")


def _build(options: argparse.Namespace) -> int:
    """Make a folder in which the game runs on a machine with no Python."""
    from tain.building.build import build
    from tain.building.errors import BuildError

    passed = {name: getattr(options, name) for name in ("name", "version", "icon")}
    try:
        build(options.level, options.output, zipped=options.zip, **passed)
    except BuildError as error:
        print(f"tain: {error}", file=sys.stderr)
        return MISTAKE
    return 0


def _levels(options: argparse.Namespace) -> None:
    """List the shipped levels."""
    levels = shipped_levels()
    for name, path in levels.items():
        print(name.ljust(max(map(len, levels)) + 1), describe(path).partition("\n")[0])


def _copy(options: argparse.Namespace) -> None:
    """Copy a shipped level out for editing, with the files that it needs. It never overwrites."""
    copy = copy_level(options.name, options.destination)
    print(f"Copied {options.name}. Run `tain play {_quoted(copy)}`, then edit the file and save.")


def _doctor(options: argparse.Namespace) -> int:
    """Check this machine's graphics, display, audio and extras."""
    return 0 if doctor() else MISTAKE


def _quoted(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # Windows' shells leave ~ to the program, as all do in --output=~/a.png


def _seconds(text: str) -> float:
    return _number(text, 0, math.inf, "seconds, 0 or more")


def _rate(text: str) -> Fraction:
    return Fraction(_number(text, 0.01, 1000, "frames a second, from 0.01 to 1000")).limit_denominator(1001)


def _number(text: str, least: float, most: float, expected: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not (math.isfinite(number) and least <= number <= most):
        raise argparse.ArgumentTypeError(f"expected {expected}, not {text!r}")
    return number
