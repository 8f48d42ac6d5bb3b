"""Builds the starter game, and times its opening beside `tain play`: `python benchmarks/shipping.py`.

It needs a display, such as `xvfb-run` gives. Each run is timed from its start until it has drawn the game and quit.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 9
QUITTING = """

def update(world, dt):
    from tain import Quit

    if world.steps > 6:  # more than one frame can hold, so the game has been drawn
        world.emit(Quit())
"""


def seconds_of(command: list[str], folder: Path) -> tuple[float, float]:
    """CPU time, and time by the clock."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([*command, "--size", "320x180"], cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, time.perf_counter() - start


def main(folder: Path) -> None:
    os.environ["TAIN_SAVE_FOLDER"] = str(folder / "saves")
    tain, game = [sys.executable, "-m", "tain"], folder / "starter"
    subprocess.run([*tain, "new", str(game)], check=True, capture_output=True)
    with (game / "main.py").open("a") as level:
        level.write(QUITTING)
    subprocess.run([*tain, "build", "main.py", "-o", "dist/starter", "--zip"], cwd=game, check=True)
    commands = {"tain play": [*tain, "play", "main.py"], "built": [str(game / "dist/starter/starter")]}
    rounds = [[seconds_of(command, game) for command in commands.values()] for _ in range(RUNS + 1)]
    for name, runs in zip(commands, zip(*rounds[1:], strict=True), strict=True):  # the first fills the caches
        cpu, clock = map(statistics.median, zip(*runs, strict=True))
        print(f"{name:<10}{cpu:6.2f} s of CPU, {clock:6.2f} s by the clock")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
