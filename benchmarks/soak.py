"""Plays a level in a real window under random input, edits, faults, rewinds, resizes and level changes.

It passes if the game outlasts them, and memory, GL objects and threads are level. On Linux, with no desktop:

    xvfb-run -s "-screen 0 1280x800x24" python benchmarks/soak.py --minutes 30
"""

import argparse
import contextlib
import os
import random
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pyglet
from PIL import Image

from tain import QUALITIES, Lesson, Transform
from tain.window.developer import DeveloperApp
from tain.window.keys import BUTTON_NAMES, KEY_NAMES

ACTIONS_A_SECOND = 12
READINGS = 30
MOST_GROWTH = {"MB": 1.05, "GL objects": 1.05, "threads": 1.0}  # from the run's middle third to its last
PATIENCE = 20  # seconds for a mended fault to go
USUAL_SIZE = (640, 360)

LEVEL = '''\
"""Room {room}."""
from dataclasses import dataclass

from rules import SPEED
from tain import *

@dataclass
class Shot:
    age: float = 0{field}

def setup(world):
    world.spawn(Camera(), Transform((0, 3, 8), look_at=(0, 1, 0)), OrbitControls(furthest=15), name="camera")
    world.spawn(DirectionalLight((-1, -2, -1)), Lesson(), name="sun")
    world.spawn(PointLight(intensity=6), Transform((2, 3, 2)), name="lamp")
    world.spawn(Mesh.plane(12, 12), Material(texture="floor.png"), Mirror(0.5), Attenuated(3), name="floor")
    world.spawn(Mesh.quad(5, 3), Transform((0, 1.5, -4)), Mirror(), name="wall")
    world.spawn(Mesh.sphere({radius}, 24), Transform((0, 1, 0)), Reflective(resolution=64), Bounce(), name="ball")
    for i in range({cubes}):
        paint = Material("#{color:06x}", shader="paint.glsl")
        world.spawn(Mesh.cube(0.5), paint, Orbit((0, 1, 0), 3, SPEED, 40 * i))
    {in_setup}

def update(world, dt):
    if world.input.pressed("x"):
        world.spawn(Mesh.cube(0.2), Transform((world.random.uniform(-3, 3), 1, 2)), Spin(), Shot())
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
SYMBOLS = {name: symbol for symbol, name in KEY_NAMES.items()}
KEYS = [*"sagcxxx", "left", "right", "up", "down", "shift", "space", "f4", "f7", "f12"]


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
    """Does something at random each time that it is called, through the window's own events."""

    def __init__(self, app, files, chance):
        self.app, self.files, self.chance = app, files, chance
        self.done, self.open_panels = Counter(), set()
        self.weights = {self.key: 30, self.mouse: 20, self.edit: 6, self.fault: 1, self.rewind: 2, self.resize: 1.5}
        self.weights |= {self.change_level: 1, self.quality: 0.5, self.fullscreen: 0.2, self.restart: 0.1}
        self.weights |= {self.panel: 2, self.go: 6}

    def __call__(self):
        (action,) = self.chance.choices(list(self.weights), list(self.weights.values()))
        self.done[action.__name__] += 1
        action()

    def send(self, *event):
        self.app.surface.window.dispatch_event(*event)

    def tap(self, *names, modifiers=0):
        for name in names:
            self.send("on_key_press", SYMBOLS[name], modifiers)
            self.send("on_key_release", SYMBOLS[name], modifiers)

    def key(self):
        name = self.chance.choice(KEYS)
        self.send("on_key_release" if name in self.app.events.held else "on_key_press", SYMBOLS[name], 0)

    def mouse(self):
        chance = self.chance
        x, y = (chance.randrange(side) for side in self.app.surface.pixels)
        self.send("on_mouse_motion", x, y, 0, 0)
        self.send(chance.choice(["on_mouse_press", "on_mouse_release"]), x, y, chance.choice(list(BUTTON_NAMES)), 0)
        self.send("on_mouse_scroll", x, y, 0, chance.choice([-1, 0, 1]))

    def panel(self):
        name = self.chance.choice(["f1", "f3"])
        self.open_panels ^= {name}
        self.tap(name)

    def edit(self):
        self.files.mend()

    def fault(self):
        self.files.spoil()

    def rewind(self):
        if not self.app.overlay.timeline.open:
            self.tap("f8")
        self.tap(*["left"] * self.chance.randrange(1, 90))

    def go(self):
        if self.app.overlay.timeline.open:
            self.tap("enter")
        elif self.app.loop.paused:
            self.tap("f6")

    def resize(self):
        self.app.surface.resize((self.chance.randrange(1, 900), self.chance.randrange(1, 600)))

    def change_level(self):
        self.tap("n")

    def quality(self):
        self.tap("f2", "right", "f2")
        self.open_panels.discard("f1")  # which F2 has closed

    def fullscreen(self):
        self.tap("enter", modifiers=pyglet.window.key.MOD_ALT)

    def restart(self):
        self.tap("f5")

    def tidy(self):
        """Put the window as it is at every reading, so that readings can be compared."""
        app = self.app
        self.send("on_deactivate")  # lets go of every key
        self.files.mend()
        self.go()
        self.tap(*self.open_panels)
        self.open_panels.clear()
        app.surface.resize(USUAL_SIZE)
        app.renderer.quality, app.renderer.inspect = QUALITIES["software"], None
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
        player.tidy()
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
