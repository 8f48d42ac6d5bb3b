"""Times edits, keyframes, history, saves and loading a level. Name some of those parts to run only them."""

from __future__ import annotations

import gc
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tain import LiveLevel, Loop, Renderer, load, load_game, save_game
from tain.core.clock import STEP
from tain.playing.history import History
from tain.scripts.finding import shipped_levels
from tain.systems.spatial.interpolation import Interpolation

CROWD = """
from dataclasses import dataclass
from tain import *

@dataclass
class Coin:
    worth: int

def setup(world):
    world.spawn(Camera(), Transform((0, 40, 90), look_at=(0, 0, 0)), OrbitControls())
    for i in range(COUNT):
        world.spawn(Mesh.cube(0.5), Material((0.5, 0.5, 0.5)), Transform((i % 100, 0, i // 100)), Spin(), Coin(1))
"""

BLOCKS = """
from dataclasses import dataclass

@dataclass
class Blocks:
    at: dict

def setup(world):
    world.spawn(Blocks({(x, y, z): 1 for x in range(64) for y in range(16) for z in range(64)}))
"""
DIGGING = (
    BLOCKS
    + """
def update(world, dt):
    world.single(Blocks).at[1, 2, 3] += 1
"""
)
DATACLASSES = CROWD.replace(
    "Mesh.cube(0.5), Material((0.5, 0.5, 0.5)), Transform((i % 100, 0, i // 100)), Spin(), ", ""
)
CUBES = CROWD.replace(", Coin(1)", "")
PROPS = CUBES.replace(", Spin()", "")


def edit_to_world(path: Path, edit: Callable[[str, int], str], turns: int) -> float:
    """The median processor seconds from writing a file until the world has taken it."""
    text, times = path.read_text(encoding="utf-8"), []
    with LiveLevel(path) as live:
        for turn in range(1, turns + 1):
            live.world.step(5)
            start = time.thread_time()
            path.write_text(edit(text, turn), encoding="utf-8")
            while not live.poll():
                if live.error:
                    raise SystemExit(live.error)
                time.sleep(0.001)
            times.append(time.thread_time() - start)
    return statistics.median(times)


def add_a_cube(text: str, turn: int) -> str:
    """An edit that suits any level."""
    spawn = f"world.spawn(tain.Mesh.cube(), tain.Transform((0, {turn}, 0)))"
    return f"{text}\nimport tain\nbefore = setup\ndef setup(world):\n    before(world)\n    {spawn}\n"


def history_cost(path: Path, frames: int) -> tuple[float, float, float]:
    """Seconds a frame without history and with it, with nothing drawn; and seconds for the slowest of some seeks."""
    with LiveLevel(path) as live:
        world, loop, interpolation = load(path), Loop(live), Interpolation()

        def plain_frame() -> None:
            interpolation.before(world)
            world.step()
            interpolation.after(world)
            world.frame(STEP)
            interpolation.poses(world, 0)

        def loop_frame() -> object:
            loop.advance(STEP)
            return loop.poses

        gc.collect()  # or the worlds of earlier measurements are freed during this one
        totals = [0.0, 0.0]
        for _ in range(4):  # in turns, so that both meet the same load on the machine
            for index, frame in enumerate((plain_frame, loop_frame)):
                totals[index] += timed(lambda: all(frame() is not True for _ in range(frames // 4)))  # noqa: B023
        first, last = loop.span
        seek = max(timed(lambda: loop.seek(first + (last - first) * part // 7)) for part in range(7))  # noqa: B023
    return totals[0] / frames, totals[1] / frames, seek


def drawing_cost(path: Path) -> float:
    """The least seconds that it takes to draw a frame of a level, at 640x360."""
    world, times = load(path), []
    with Renderer(size=(640, 360)) as renderer:
        for _ in range(6):
            world.step()
            start = time.perf_counter()
            renderer.draw(world)
            renderer.read()
            times.append(time.perf_counter() - start)
    return min(times)


def timed(action: Callable[[], object]) -> float:
    """The processor seconds that something takes."""
    start = time.thread_time()
    action()
    return time.thread_time() - start


def level_in(folder: Path, text: str, count: int = 0) -> Path:
    """A new file with one of the levels above."""
    path = Path(tempfile.mkdtemp(dir=folder), "level.py")
    path.write_text(text.replace("COUNT", str(count)), encoding="utf-8")
    return path


def edits(folder: Path) -> None:
    """From an edit to the changed world (median)"""
    showroom = shipped_levels()["showroom"]
    showroom = shutil.copytree(showroom.parent, folder / "levels") / showroom.name
    print(f"  showroom, adding a cube: {edit_to_world(showroom, add_a_cube, 11) * 1000:.0f} ms")
    changes: dict[str, Callable[[str, int], str]] = {
        "adding a cube": add_a_cube,
        "recolouring all": lambda text, turn: text.replace("(0.5, 0.5,", f"({turn / 10}, 0.4,"),
        "growing the loop at its start": lambda text, turn: text.replace("range(", f"range({-turn}, "),
    }
    for what, change in changes.items():
        print(f"  10,000 entities, {what}: {edit_to_world(level_in(folder, CROWD, 10_000), change, 3) * 1000:.0f} ms")


def keyframes(folder: Path) -> None:
    """A keyframe that follows another (median)"""
    for what, text, count in (
        ("an idle dict of 65,536 blocks", BLOCKS, 0),
        ("the same with one block changing", DIGGING, 0),
        ("10,000 dataclass components", DATACLASSES, 10_000),
        ("100,000 spinning cubes", CUBES, 100_000),
    ):
        world = load(level_in(folder, text, count))
        history, times = History(world), []
        for _ in range(7):
            world.step()
            times.append(timed(history.keyframe))
        print(f"  {what}: {statistics.median(times) * 1000:.1f} ms")


def history(folder: Path) -> None:
    """What the loop, with its history, adds to a frame"""
    for count, frames in ((20, 4000), (1000, 2000), (10_000, 1000), (100_000, 600)):
        level = level_in(folder, CROWD, count)
        plain, kept, seek = history_cost(level, frames)
        added, drawn = kept - plain, plain + drawing_cost(level)
        print(
            f"  {count:,} entities: {added * 1000:.3f} ms, which is {added / drawn:.1%} of a drawn frame and "
            f"{added / plain:.0%} of one that draws nothing; a seek takes up to {seek * 1000:.0f} ms"
        )


def saves(folder: Path) -> None:
    """Saving, saving again, and loading"""
    file = folder / "game.save"
    for what, text, count in (("props", PROPS, 10_000), ("props", PROPS, 50_000), ("spinning coins", CROWD, 10_000)):
        world = load(level_in(folder, text, count))
        world.step()
        first, second, loading = (timed(partial(action, world, file)) for action in (save_game, save_game, load_game))
        print(f"  {count:,} {what}: {first:.2f} s, {second:.2f} s, {loading:.2f} s; {file.stat().st_size // 1000} kB")


def levels(folder: Path) -> None:
    """Loading a level"""
    print(f"  100,000 entities: {timed(partial(load, level_in(folder, CROWD, 100_000))):.2f} s")


def main() -> None:
    """Print the figures."""
    for part in (edits, keyframes, history, saves, levels):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(part.__doc__)
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))


if __name__ == "__main__":
    main()
