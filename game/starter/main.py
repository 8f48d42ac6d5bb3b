"""Find the teapot: the mirror gives it away.

The mouse looks around. Edit this file and save it while the game runs.
"""

from dataclasses import dataclass

from tain import (
    Collider,
    Material,
    Mesh,
    Sound,
    Spin,
    Text,
    Transform,
    Vec3,
    World,
    key_label,
    patterns,
    tone,
    touching,
)

from scenery import spawn_courtyard, spawn_daylight, spawn_mirror, spawn_player

HIDING_PLACES = [Vec3(-3.5, 0, -5.5), Vec3(4, 0, -4.5), Vec3(-6, 0, 2.5)]
CHIME = Sound(tone(880, 0.4) + tone(1320, 0.4), name="chime")


@dataclass
class Score:
    """A component is plain data. Keep the game's state in components, and it survives each edit of this file."""

    found: int = 0


def setup(world: World) -> None:
    """Says what is in the level."""
    spawn_daylight(world)
    spawn_courtyard(world)
    spawn_mirror(world, 0, -8.8)
    spawn_player(world)

    crate = Material(texture=patterns.planks(framed=True))
    for place in HIDING_PLACES:
        world.spawn(Mesh.cube(2), crate, Transform(place + Vec3(0.15, 1, 2)), Collider())

    glaze = Material("#f02848", roughness=0.3)
    world.spawn(Mesh.teapot(0.9, 24), glaze, Transform(HIDING_PLACES[0]), Spin(), Collider(trigger=True), name="teapot")
    world.spawn(Score(), Text("Find the teapot", size=28, bold=True), name="score")
    wasd = "".join(map(key_label, "wasd"))  # what the player's own keyboard has in those places
    keys = f"{wasd} walks, Space jumps\nThe mouse looks around"
    world.spawn(Text(f"{keys}\n{key_label('p')} pauses, Esc quits", size=18, anchor="top_right"))


def update(world: World, dt: float) -> None:
    """Runs sixty times a second."""
    if world.entity("player") in touching(world, "teapot"):
        score = world.single(Score)
        score.found += 1
        world.get("score", Text).text = f"Teapots found: {score.found}"
        world.get("teapot", Transform).teleport(HIDING_PLACES[score.found % len(HIDING_PLACES)])
        world.emit(CHIME)
    if world.input.pressed("p"):
        world.paused = True
        world.spawn(Text("Paused", size=56, bold=True, anchor="center"), name="pause sign")


def paused(world: World, dt: float) -> None:
    """Runs in place of `update` while the game is paused."""
    if world.input.pressed("p"):
        world.paused = False
        world.despawn("pause sign")
