"""What the inspector adds to a frame of a level with 100,000 named entities, in milliseconds of the main thread."""

import tempfile
from pathlib import Path
from statistics import median
from time import thread_time

from tain import LiveLevel, Loop, Renderer, Transform
from tain.inspector.changes import Place
from tain.inspector.inspector import Inspector

LEVEL = """
from tain import *

def setup(world):
    world.spawn(Camera(), Transform((0, 9, -20), look_at=(0, 0, -40)))
    cube = Mesh.cube()
    for n in range(100_000):
        world.spawn(cube, Transform((n % 316 * 2, 0, n // 316 * 2)), Collider(), name=f"crate {n}")
"""


def measure(live: LiveLevel, renderer: Renderer) -> None:
    world, inspector = live.world, Inspector(Loop(live), renderer)
    inspector.open()

    def frame(before=lambda: None) -> float:
        renderer.draw(world)
        start = thread_time()
        before()
        inspector.draw(1 / 60)
        return 1000 * (thread_time() - start)

    def report(what: str, before=lambda: None, frames: int = 15) -> None:
        print(f"{what:44}{median(frame(before) for _ in range(frames)):8.1f}")

    report("The first frame", frames=1)
    inspector.stage.selected = crate = world.entity("crate 50000")
    report("At rest, with 200 colliders outlined")
    report("With a spawn in each frame", lambda: world.spawn(Transform()))
    place = Place(crate, Transform, ("position",))
    report(
        "With a change in each frame", lambda: inspector.changes.set(place, world.get(crate, Transform).position * 1.01)
    )
    inspector.stage.outlined.clear()
    report("At rest, with no outlines")
    for act in (inspector.input.press, inspector.input.release):
        act("ctrl"), act("f"), frame(), frame()
    report("The first letter of the first search", lambda: inspector.input.type("c"), frames=1)
    letters = iter("rate 9999")
    report("Each further letter", lambda: inspector.input.type(next(letters)), frames=9)
    report("A search, with a spawn in each frame", lambda: world.spawn(Transform()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "crates.py")).write_text(LEVEL)
        with LiveLevel(path) as live, Renderer((1280, 720), quality="software") as renderer:
            assert live.error is None, live.error
            measure(live, renderer)
