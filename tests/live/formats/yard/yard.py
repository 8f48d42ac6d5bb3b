"""A level with a little of everything. The files beside it were made of it, and are never rewritten.

The player held W throughout, and tapped E after step 10. The save is of step 45, and the recording ends at step 150.
`version-1.json` has the `figures` that the version which wrote them gave at those two steps.
"""

from collections import Counter, deque
from dataclasses import dataclass, field

import tain
from tain import Character, Collider, Material, Mesh, Model, Parent, Sound, Text, Timer, Transform, Tween

CHIME = Sound(tain.tone(660, 0.02), name="chime")


@dataclass
class Drip:
    size: int


@dataclass
class Log:
    counts: Counter = field(default_factory=Counter)
    rolls: deque = field(default_factory=lambda: deque(maxlen=3))
    visited: set = field(default_factory=set)


class Fuel(tain.ColumnComponent):
    left: tain.Number = tain.Number(9)


def setup(world):
    world.spawn(Mesh.plane(40, 40), Collider(), Material("green"))
    world.spawn(Mesh.capsule(), Character(speed=2), Fuel(), Log(), name="hero")
    world.spawn(tain.Camera(), Transform((0, 3, 6)), tain.FollowCamera("hero"), name="camera")
    world.spawn(Transform((6, 2, 0)), Character(speed=1, move=(1, 0, 0)), name="guard")
    world.spawn(Model("vane.gltf", clip="Turn"), Transform((-4, 0, 0)), name="vane")
    for z in (1, 3, 9):
        world.spawn(Mesh.sphere(0.2), Transform((0, 0.5, -z)), Collider(trigger=True), tain.Spin(), tain.Bounce())
    world.spawn(Mesh.box(3, 3, 3), Transform((0, 1, -2)), Collider(trigger=True), name="porch")
    world.spawn(Mesh.box(1, 2, 0.1), Transform((3, 1, 0)), Collider(), name="door")
    world.spawn(Timer(0.4, Drip(2), repeat=True), name="tap")
    world.spawn(tain.SoundLoop(tain.tone(110, 0.05)), Transform((3, 0, 3)), name="hum")
    panel = world.spawn(tain.Panel("black", 0.5))
    world.spawn(Text("0"), Parent(panel), name="score")
    world.spawn(tain.Button("Again"), Parent(panel), name="again")


def update(world, dt):
    log = world.get("hero", Log)
    world.get("hero", Character).move = (0, 0, -world.input.held("w"))
    world.get("hero", Fuel).left -= dt
    if world.input.pressed("e"):
        world.add("door", Tween(Transform, "y", 3, seconds=1.5, event=CHIME))
        world.spawn(Model("vane.gltf", clip="Turn"), Transform((4, 0, 4)), name="second vane")
        world.spawn(Mesh.cube(0.3), Material("red"), tain.Lifetime(2), name="spark")
    for drip in world.events(Drip):
        log.counts["drips"] += drip.size
        log.rolls.append(world.random.randrange(100))
    log.counts["chimes"] += len(world.events(Sound))
    for entered in world.events(tain.TriggerEntered):
        log.visited.add(int(entered.trigger))
        log.counts["entered"] += 1
        if world.has(entered.trigger, tain.Spin):
            world.despawn(entered.trigger)
            world.emit(CHIME)
    world.get("score", Text).text = f"{sorted(log.counts.items())} {list(log.rolls)} {sorted(log.visited)}"
