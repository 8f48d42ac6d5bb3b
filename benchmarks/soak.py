"""Plays in a real window under random input, edits, faults, rewinds, resizes, level changes, tiers and the inspector.

It passes if the game outlasts them, and memory, GL objects and threads are level. It needs Linux and xdotool, and a
screen of its own, since its keys are real:

    xvfb-run -s "-screen 0 1280x800x24" python benchmarks/soak.py --minutes 30
"""

import argparse
import contextlib
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pyglet
from PIL import Image

from tain import Lesson, Transform
from tain.inspector.changes import Place
from tain.window.developer import DeveloperApp

ACTIONS_A_SECOND = 12
READINGS = 30
MOST_GROWTH = {"MB": 1.05, "GL objects": 1.05, "threads": 1.0}  # from the run's middle third to its last
PATIENCE = 20  # seconds for a mended fault to go
USUAL_SIZE = (640, 360)
TIERS = {"software": 6, "medium": 1, "full": 1, "traced": 2}  # how often each is chosen

LEVEL = '''\
"""Room {room}."""
from dataclasses import dataclass

from rules import SPEED
from tain import *

@dataclass
class Shot:
    age: float = 0{field}

def setup(world):
    eye = Transform((0, 3, 8), look_at=(0, 1, 0))
    world.spawn(Camera(bloom=0.3, occlusion=0.5, bounces=3), eye, OrbitControls(furthest=15), name="camera")
    world.spawn(DirectionalLight((-1, -2, -1)), Lesson(), name="sun")
    world.spawn(PointLight(intensity=6), Transform((2, 3, 2)), name="lamp")
    world.spawn(Mesh.plane(12, 12), Material(texture="floor.png"), Mirror(0.5), Attenuated(3), name="floor")
    world.spawn(Mesh.plane(40, 40), Transform((0, -0.01, 0)), Collider(), name="ground")
    world.spawn(Mesh.quad(1.5, 2.5), Transform((-4, 1.25, 0), (0, 60, 0)), Portal("east"), name="west")
    world.spawn(Mesh.quad(1.5, 2.5), Transform((4, 1.25, 0), (0, -60, 0)), Portal("west"), name="east")
    world.spawn(Mesh.cube(0.8), Transform((1.5, 0.4, 3)), Glass(), Collider(), name="block")
    world.spawn(Particles.fire(scale={radius}), Transform((-2, 0, -2)), name="fire")
    world.spawn(Slider(0.5), name="slider")
    for level in range(3):
        world.spawn(Mesh.cube(0.6), Transform((-1.5, 0.3 + 0.6 * level, 3)), Body())
    world.spawn(Mesh.quad(5, 3), Transform((0, 1.5, -4)), Mirror(), name="wall")
    world.spawn(Mesh.sphere({radius}, 24), Transform((0, 1, 0)), Reflective(resolution=64), Bounce(), name="ball")
    for i in range({cubes}):
        paint = Material("#{color:06x}", shader="paint.glsl")
        world.spawn(Mesh.cube(0.5), paint, Orbit((0, 1, 0), 3, SPEED, 40 * i))
    {in_setup}

def update(world, dt):
    if world.input.pressed("x"):
        start = (world.random.uniform(-3, 3), 1, 2)
        world.spawn(Mesh.cube(0.2), Transform(start), Body(velocity=(-6, 2, -3)), Shot())
        world.spawn(Particles.sparks(burst=30), Transform(start))
    for entity, (shot,) in world.query(Shot):
        shot.age += dt
        if shot.age > 2:
            world.despawn(entity)
    if world.input.pressed("n"):
        world.change_level("{other}.py")
    {in_update}
'''
SHADER = "void surface(inout Surface s) {{\n    float unused = {};\n}}\n"
LEVEL_FAULTS = [
    {"in_setup": "world.spawn("},
    {"in_setup": "import missing"},
    {"in_setup": "raise SystemExit"},
    {"in_setup": "Material(texture='gone.png')"},
    {"in_update": "world.get('nobody', Transform)"},
    {"in_update": "while True: pass"},
]
KEYS = [*"sagcxxx123f", "Left", "Right", "Up", "Down", "Shift_L", "space", "F4", "F7", "F12"]


def xdotool(*arguments):
    subprocess.run(["xdotool", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def tap(*keys):
    xdotool("key", "--delay", 0, *keys)


class Files:
    """The two levels and what they use."""

    def __init__(self, chance):
        self.chance = chance
        self.mend()

    def mend(self):
        """Save everything anew, with other values and no fault."""
        chance = self.chance
        self.save("rules.py", f"SPEED = {chance.randrange(10, 90)}\n")
        self.save("paint.glsl", SHADER.format(chance.randrange(4) / 4))
        Image.fromarray(np.full((64, 64, 3), chance.randrange(60, 200), np.uint8)).save("floor.png")
        self.save_levels()

    def spoil(self):
        fault = self.chance.choice([*LEVEL_FAULTS, "paint.glsl", "floor.png", "rules.py"])
        if isinstance(fault, str):
            self.save(fault, SHADER.format("nonsense"))
        else:
            self.save_levels(**fault)

    def save_levels(self, in_setup="pass", in_update="pass"):
        chance = self.chance
        values = {"radius": chance.uniform(0.5, 1), "cubes": chance.randrange(1, 9), "color": chance.getrandbits(24)}
        values |= {"field": chance.choice(["", "\n    power: int = 1"]), "in_setup": in_setup, "in_update": in_update}
        for room, other in ("ab", "ba"):
            self.save(f"{room}.py", LEVEL.format(room=room, other=other, **values))

    def save(self, name, text):
        if self.chance.random() < 0.5:
            Path(name).write_text(text)
        else:
            Path(f"{name}.tmp").write_text(text)
            Path(f"{name}.tmp").replace(name)


class Player:
    """Does something at random each time that it is called, with the real keyboard and mouse."""

    def __init__(self, app, files, chance):
        self.app, self.files, self.chance = app, files, chance
        self.done, self.keys, self.buttons = Counter(), set(), set()
        self.weights = {self.key: 30, self.mouse: 20, self.edit: 6, self.fault: 1, self.rewind: 2, self.resize: 1.5}
        self.weights |= {self.change_level: 1, self.quality: 1.5, self.fullscreen: 0.2, self.restart: 0.2}
        self.weights |= {self.panel: 2, self.go: 6, self.inspector: 1.5, self.drag_and_keep: 2}

    def __call__(self):
        (action,) = self.chance.choices(list(self.weights), list(self.weights.values()))
        self.done[action.__name__] += 1
        self.done[f"on {self.app.renderer.quality.name}"] += 1
        self.done["with the inspector open"] += self.inspecting is not None
        xdotool("windowfocus", self.window)
        action()

    @property
    def window(self):
        return self.app.surface.window._window

    @property
    def inspecting(self):
        return self.app._inspecting.inspector

    def key(self):
        name = self.chance.choice(KEYS)
        self.keys ^= {name}
        xdotool("keydown" if name in self.keys else "keyup", name)

    def mouse(self):
        x, y = (self.chance.randrange(side) for side in self.app.surface.pixels)
        button = self.chance.choice([1, 1, 2, 3])
        self.buttons ^= {button}
        xdotool(
            "mousemove", "--window", self.window, x, y, "mousedown" if button in self.buttons else "mouseup", button
        )
        if self.chance.random() < 0.5:
            xdotool("click", "--delay", 0, self.chance.choice([4, 5]))

    def panel(self):
        tap(self.chance.choice(["F1", "F3"]))

    def inspector(self):
        tap("F9")

    def drag_and_keep(self):
        """A gizmo's handle is too small to hit by chance, so this makes the change that dragging one makes."""
        if self.inspecting and self.app.world.alive("block"):
            block = self.app.world.entity("block")
            self.inspecting.stage.selected = block
            self.inspecting.changes.set(Place(block, Transform, ("position",)), (self.chance.uniform(1, 2), 0.4, 3))
            tap(self.chance.choice(["ctrl+s", "ctrl+z"]))

    def edit(self):
        self.files.mend()

    def fault(self):
        self.files.spoil()

    def rewind(self):
        if not self.app.overlay.timeline.open:
            tap("F8")
        tap(*["Left"] * self.chance.randrange(1, 90))

    def go(self):
        if self.app.overlay.timeline.open:
            tap("Return")
        elif self.app.loop.paused:
            tap("F6")

    def resize(self):
        self.app.surface.resize((self.chance.randrange(1, 900), self.chance.randrange(1, 600)))

    def change_level(self):
        tap("n")

    def quality(self):
        self.app.tuner.choose(*self.chance.choices(list(TIERS), list(TIERS.values())))

    def fullscreen(self):
        tap("alt+Return")

    def restart(self):
        tap("F5")

    def tidy(self):
        """Put the window as it is at every reading, so that readings can be compared. It yields to let keys arrive."""
        app = self.app
        for name in self.keys:
            xdotool("keyup", name)
        for button in self.buttons:
            xdotool("mouseup", button)
        self.keys, self.buttons = set(), set()
        self.files.mend()
        app.tuner.choose("software")
        yield from [0.1] * 5
        if self.inspecting:
            self.inspector()
        self.go()
        for key, panel in ("F1", app.overlay._help), ("F3", app.overlay._stats):
            if panel:
                tap(key)
        yield from [0.1] * 5
        app.surface.resize(USUAL_SIZE)
        app.renderer.inspect = None
        app.world.add("camera", Transform((0, 3, 8), look_at=(0, 1, 0)))
        app.world.add("sun", Lesson())
        for screenshot in Path().glob("?-*.png"):
            screenshot.unlink()


def reading(app):
    resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return {"MB": resident / 1e6, "GL objects": app.renderer.gl_objects, "threads": threading.active_count()}


def script(app, player, seconds, readings):
    """The whole run, as a generator of pauses between actions."""
    start = time.monotonic()
    for number in range(1, READINGS + 1):
        while time.monotonic() - start < seconds * number / READINGS - 1:
            player()
            yield 1 / ACTIONS_A_SECOND
        yield from player.tidy()
        deadline = time.monotonic() + PATIENCE
        while app.fault and time.monotonic() < deadline:
            yield 0.1
        if app.fault:
            sys.exit(f"FAIL: a fault is still shown after every file was mended:\n{app.fault.traceback}")
        for _ in range(10):
            yield 0.1
        readings.append(reading(app))
        figures = "  ".join(f"{value:6.0f} {name}" for name, value in readings[-1].items())
        print(f"{time.monotonic() - start:6.0f} s  {figures}  {app.loop.reloads:5} reloads", flush=True)
    app.quit()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, readings = random.Random(options.seed), []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        files = Files(chance)
        with DeveloperApp("a.py") as app:
            app.open(size=USUAL_SIZE)
            player = Player(app, files, chance)
            pauses = script(app, player, 60 * options.minutes, readings)

            def go_on(_):
                if (pause := next(pauses, None)) is not None:
                    pyglet.clock.schedule_once(go_on, pause)

            pyglet.clock.schedule_once(go_on, 0)
            app.run()
    print(", ".join(f"{count} {name}" for name, count in player.done.most_common()))
    if len(readings) < READINGS:
        sys.exit("FAIL: the window closed early")
    third, grown = READINGS // 3, []
    for name, most in MOST_GROWTH.items():
        middle, last = (
            statistics.median(each[name] for each in readings[at : at + third]) for at in (third, 2 * third)
        )
        print(f"{name}: {middle:.0f} in the middle third, {last:.0f} in the last")
        grown += [name] * (last > middle * most)
    if grown:
        sys.exit(f"FAIL: still growing: {', '.join(grown)}")
    print("PASS")


if __name__ == "__main__":
    main()
