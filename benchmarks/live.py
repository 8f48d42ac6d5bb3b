"""Times live editing and rewind: from a save to the changed world, and what keeping history adds to a frame."""

from __future__ import annotations

import gc
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tain import LiveLevel, Loop, Renderer, load, load_game, save_game
from tain.core.clock import STEP
from tain.scripts.finding import shipped_levels
from tain.systems.spatial.transforms import Interpolation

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


def save_to_world(path: Path, edit: Callable[[str, int], str], saves: int) -> float:
    """The median seconds from writing a file until the world has taken it."""
    text, times = path.read_text(encoding="utf-8"), []
    with LiveLevel(path) as live:
        for turn in range(1, saves + 1):
            live.world.step(5)
            start = time.perf_counter()
            path.write_text(edit(text, turn), encoding="utf-8")
            while not live.poll():
                if live.error:
                    raise SystemExit(live.error)
                time.sleep(0.001)
            times.append(time.perf_counter() - start)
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


def main() -> None:
    """Print the figures."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def crowd(count: int) -> Path:
            path = folder / f"crowd_{count}.py"
            path.write_text(CROWD.replace("COUNT", str(count)), encoding="utf-8")
            return path

        showroom = shipped_levels()["showroom"]
        showroom = shutil.copytree(showroom.parent, folder / "levels") / showroom.name
        print("From a save to the changed world (median)")
        print(f"  showroom, adding a cube: {save_to_world(showroom, add_a_cube, 21) * 1000:.0f} ms")
        edits: dict[str, Callable[[str, int], str]] = {
            "adding a cube": add_a_cube,
            "recolouring all": lambda text, turn: text.replace("(0.5, 0.5,", f"({turn / 10}, 0.4,"),
            "growing the loop at its start": lambda text, turn: text.replace("range(", f"range({-turn}, "),
        }
        for what, edit in edits.items():
            print(f"  10,000 entities, {what}: {save_to_world(crowd(10_000), edit, 5) * 1000:.0f} ms")

        print("What the loop, with its history, adds to a frame")
        for count, frames in ((20, 4000), (1000, 2000), (10_000, 1000), (100_000, 600)):
            plain, kept, seek = history_cost(crowd(count), frames)
            added, drawn = kept - plain, plain + drawing_cost(crowd(count))
            print(
                f"  {count:,} entities: {added * 1000:.3f} ms, which is {added / drawn:.1%} of a drawn frame and "
                f"{added / plain:.0%} of one that draws nothing; a seek takes up to {seek * 1000:.0f} ms"
            )

        world, file = load(crowd(10_000)), folder / "game.save"
        saving, loading = timed(lambda: save_game(world, file)), timed(lambda: load_game(world, file))
        print(f"10,000 entities: {saving:.2f} s to save, {loading:.2f} s to load, {file.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
