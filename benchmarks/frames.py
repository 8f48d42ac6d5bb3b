"""Times whole frames and start-up: `python benchmarks/frames.py`. It needs a display, such as Xvfb gives."""

import os
import statistics
import subprocess
import sys
import time

SMALL_LEVEL = """
import time
start = time.perf_counter()
from tain import *
imported = time.perf_counter()
world = new_world()
world.spawn(Mesh.plane(4, 4), Mirror(0.5))
world.spawn(Mesh.cube(), Transform((0, 1, 0)))
with Renderer((1280, 720)) as renderer:
    renderer.draw(world)
    renderer.read()
print(imported - start, time.perf_counter() - start)
"""


def python(*arguments, **environment):
    """What a new process prints."""
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=os.environ | environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def mirror_room(walls=20):
    """A closed ring of mirrors, which runs into any budget of views."""
    from tain import Camera, Material, Mesh, Mirror, Spin, Transform, new_world

    world = new_world()
    world.spawn(Camera(), Transform((1, 1.7, 2)), Spin(10))
    world.spawn(Mesh.plane(13, 13))
    world.spawn(Mesh.cube(), Material("red"), Transform((0, 1, 0)), Spin())
    for wall in range(walls):
        pose = Transform(rotation=(0, 360 * wall / walls, 0))
        pose.position = pose.forward * 6 + (0, 2, 0)
        world.spawn(Mesh.quad(1.9, 4), pose, Mirror(0.9))
    return world


def off_screen(level, quality):
    from tain import Renderer, load

    world, times = mirror_room() if level == "twenty-mirrors" else load(level), []
    with Renderer((1280, 720), quality=quality) as renderer:
        from pyglet.gl import glFinish

        for _ in range(100):
            start = time.perf_counter()
            world.step()
            renderer.draw(world)
            glFinish()
            times.append(1000 * (time.perf_counter() - start))
    print(
        f"{statistics.median(times[10:]):.2f} ms, {renderer.stats.views} views, {renderer.stats.draw_calls} draw calls"
    )


def in_a_window(level, quality):
    """Counts frames as a player sees them, after Enter, which starts a game, while the camera turns."""
    import pyglet.clock

    from tain.window.developer import DeveloperApp

    frames = []

    def note_frame(world, dt):
        frames.append(time.perf_counter())
        world.input.turn_mouse(6, 0)

    with DeveloperApp(level) as app:
        app.open(quality=quality)
        app.world.add_system(note_frame, "frame")
        pyglet.clock.schedule_once(lambda _: app.world.input.tap("enter"), 1)
        pyglet.clock.schedule_once(lambda _: app.quit(), 12)
        app.run()
    warm = [moment for moment in frames if moment > frames[-1] - 8]
    print(f"{(len(warm) - 1) / (warm[-1] - warm[0]):.1f} frames a second")


def main():
    runs = [list(map(float, python("-c", SMALL_LEVEL).split())) for _ in range(8)][1:]
    imported, drawn = (statistics.median(figures) for figures in zip(*runs, strict=True))
    print(f"import tain: {imported:.2f} s; from there to a small level's first picture, in all: {drawn:.2f} s")
    for quality in ("full", "software"):
        print(
            f"Python's share of showroom, {quality}:",
            python(__file__, "off_screen", "showroom", quality, GALLIUM_NOOP="1"),
            end="",
        )
        print(f"Twenty mirrors, {quality}:", python(__file__, "off_screen", "twenty-mirrors", quality), end="")
    for level, quality in (("showroom", "software"), ("showroom", "full"), ("beams", "software")):
        print(f"{level} in the window, {quality}:", python(__file__, "in_a_window", level, quality), end="")


if __name__ == "__main__":
    if sys.argv[1:]:
        {"off_screen": off_screen, "in_a_window": in_a_window}[sys.argv[1]](*sys.argv[2:])
    else:
        main()
