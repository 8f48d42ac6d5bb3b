"""Hills around a lake, to walk over: terrain with a colour for each vertex, water, bloom and ambient occlusion."""

import numpy as np

from tain import (
    Camera,
    Collider,
    DirectionalLight,
    Environment,
    FirstPersonCamera,
    Fog,
    Material,
    Mesh,
    PlayerControls,
    Transform,
    Water,
    World,
    patterns,
)

SIZE, POINTS = 160, 129  # metres and heights along a side; the water is at 0
SUNLIGHT = (0.85, -0.4, -0.2)
SAND, GRASS, MOSS, ROCK, SNOW = (0.8, 0.72, 0.52), (0.5, 0.62, 0.24), (0.26, 0.44, 0.2), (0.5, 0.47, 0.46), (1, 1, 1)
SHORE = 24.5  # the z of the water's edge, by the jetty


def ground() -> Mesh:
    """A bowl that grows rougher toward its rim, coloured by its height and its slope."""
    x, z = np.meshgrid(*[np.linspace(-SIZE / 2, SIZE / 2, POINTS)] * 2)
    rise = 1.4 * np.tanh((np.hypot(x, z - 2) / 62) ** 3)
    ridges = 1.55 - np.hypot(patterns.noise(POINTS, 2.5, 0.15, seed=7), 0.3)
    heights = 9 * rise * (1 + 0.6 * ridges) - 2.4 * np.exp(-12 * rise) + 0.5 * patterns.noise(POINTS, 7, 0.1, seed=2)
    slope, patches = np.hypot(*np.gradient(heights, SIZE / POINTS)), patterns.noise(POINTS, 12, 0.6)
    colors = np.broadcast_to(GRASS, (POINTS, POINTS, 3))
    for color, share in (
        (MOSS, 0.5 + 0.3 * patches),
        (SAND, 2 * (0.9 - heights)),
        (ROCK, 4 * (slope - 0.75) + 0.3 * patches),
        (SNOW, 0.6 * (heights - 17 + patches)),
    ):
        colors = colors + (color - colors) * share.clip(0, 1)[..., None]
    return Mesh.terrain(heights, SIZE, colors=colors)


def forest(world: World, land: Mesh) -> None:
    """Firs, between the beach and the tree line."""
    chance = np.random.default_rng(3)
    for x, z, size, shade in chance.uniform((-60, -60, 0.7, 0.7), (60, 20, 1.4, 1.2), (330, 4)).tolist():
        if 1 < (y := land.height_at(x, z)) < 9:
            needles = Material((0.16 * shade, 0.36 * shade, 0.2))
            world.spawn(Mesh.cylinder(0.14, 2, 5), Material("#584028"), Transform((x, y, z)), Collider())
            for radius, lift in ((1.1, 1.6), (0.75, 2.7)):
                world.spawn(Mesh.cone(radius, 2.2, 7), needles, Transform((x, y + lift * size, z), scale=size))


def jetty(world: World) -> None:
    boards, timber = Material(texture=patterns.planks("#b08858", boards=24)), Material("#685038")
    flame = Material("black", emissive="#ffa850", emissive_strength=9, casts_shadow=False)
    world.spawn(Mesh.box(2, 0.16, 12), boards, Transform((0, 0.5, SHORE - 4)), Collider(), name="jetty")
    for x in (-1.05, 1.05):
        for z in (SHORE - 9.8, SHORE - 5.8):
            world.spawn(Mesh.cylinder(0.07, 4, 10), timber, Transform((x, -0.5, z)))
            world.spawn(Mesh.sphere(0.1, 12), flame, Transform((x, 1.58, z)))


def setup(world: World) -> None:
    sky = patterns.sky("#1c4090", "#a0b8d8", "#506878", sun=SUNLIGHT, glow="#ffc890", clouds=0.45, seed=2)
    world.spawn(Environment(sky=sky, ambient=0.32), Fog("#90a8d0", density=0.003), name="sky")
    world.spawn(DirectionalLight(SUNLIGHT, "#ffdcb0", 1.3), name="sun")

    land = ground()
    world.spawn(land, Collider(), name="ground")
    world.spawn(Mesh.plane(80, 80), Water("#60b0b0", waves=0.002), name="lake")
    forest(world, land)
    jetty(world)

    start = Transform((3, land.height_at(3, SHORE + 2) + 0.9, SHORE + 2))
    player = world.spawn(Mesh.capsule(0.35, 1.7, 16), Material("#d04830"), start, PlayerControls(), name="player")
    world.spawn(FirstPersonCamera(player), Camera(fov=50, bloom=0.6, occlusion=0.7), name="camera")


def update(world: World, dt: float) -> None:
    player = world.get("player", Transform)
    if player.y < -30:  # over the edge
        player.teleport((0, 2, SHORE))
