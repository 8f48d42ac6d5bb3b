"""A red pillar on a floor mirror, and a blue cube sunk below it. Each frame is reported in state.json."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import tain
from tain import Attenuated, Camera, Environment, Lesson, Material, Mesh, Mirror, Transform

PILLAR = "#ff0000"
pressed = []


@dataclass
class Score:
    points: int = 0


def setup(world):
    world.spawn(Camera(), Transform((0, 3, 8), look_at=(0, 0, 0)), tain.OrbitControls(), name="camera")
    world.spawn(Environment(background="#404040"), Lesson(), Score(), name="stage")
    gloss = np.full((2, 2), 190, np.uint8)
    world.spawn(Mesh.plane(3, 3), Material("black", unlit=True), Mirror(gloss_map=gloss), Attenuated(0.5), name="floor")
    world.spawn(Mesh.box(1, 2.4, 1), Material(PILLAR, unlit=True), Transform((0, 1.2, 0)), name="pillar")
    world.spawn(Mesh.cube(0.4), Material("#0000ff", unlit=True), Transform((1, -0.3, -0.2)), name="sunken")
    world.add_system(report, "frame")


def update(world, dt):
    if world.input.pressed("p"):
        world.single(Score).points += 1


def report(world, dt):
    pressed.extend(sorted(world.input.reading.pressed))
    camera = world.get("camera", Transform)
    state = {
        "steps": world.steps,
        "points": world.single(Score).points,
        "position": camera.position,
        "rotation": camera.rotation,
        "pressed": pressed,
        "held": sorted(world.input.reading.held),
        "mouse": world.input.mouse,
        "size": world.input.window_size,
    }
    Path("state.new").write_text(json.dumps(state))
    with suppress(PermissionError):  # on Windows, while the test reads it; the next frame reports again
        Path("state.new").replace("state.json")
