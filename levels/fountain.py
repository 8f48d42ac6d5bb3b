"""A glass teapot pours into a rippling pool: glass, water and chrome, each seen in the others."""

import math

from tain import (
    Camera,
    DirectionalLight,
    Environment,
    Glass,
    Material,
    Mesh,
    Orbit,
    OrbitControls,
    Reflective,
    Texture,
    Transform,
    Water,
    World,
    patterns,
)

SUNLIGHT = (0.7, -0.5, -0.28)
WIDTH, LENGTH, DEPTH, RIM = 10.0, 9.0, 0.7, 0.12  # of the pool, in metres; the water is at 0
WALL = -LENGTH / 2 - 1.2
SPOUT = (1.5, 1.47, 0)
DROPS, FALL_SECONDS = 40, 0.72
FISH = ["#ff5a14", "#ffb020", "#fff4e8", "#ff3820", "#ff8418"]


def pool(world: World) -> None:
    world.spawn(Mesh.plane(WIDTH, LENGTH), Water("#90d8e8", waves=0.0035), name="water")
    mosaic = Texture(patterns.tiles("#1c6c98", "#a8d8d8", across=8, size=256), repeat=(WIDTH / 3, LENGTH / 3))
    world.spawn(Mesh.plane(WIDTH, LENGTH), Material(texture=mosaic), Transform((0, -DEPTH, 0)), name="bed")
    for side in (-1, 1):  # four slabs of paving leave the hole for it
        for width, length, x, z in ((6, LENGTH + 12, WIDTH / 2 + 3, 0), (WIDTH, 6, 0, LENGTH / 2 + 3)):
            paving = Texture(patterns.tiles("#e8d4b4", "#907860", across=2, size=256), repeat=(width / 2, length / 2))
            place = Transform((side * x, (RIM - DEPTH) / 2, side * z))
            world.spawn(Mesh.box(width, DEPTH + RIM, length), Material(texture=paving), place)


def arcade(world: World, stone: Material) -> None:
    world.spawn(Mesh.box(22, 1.0, 0.3), Material("#d05028"), Transform((0, RIM + 0.5, WALL - 0.6)))
    world.spawn(Mesh.box(22, 0.4, 0.8), stone, Transform((0, RIM + 3.2, WALL)))
    for x in range(-9, 10, 2):
        world.spawn(Mesh.cylinder(0.2, 2.8, 16), stone, Transform((x, RIM + 1.5, WALL)))
        for y in (0.1, 2.9):
            world.spawn(Mesh.box(0.6, 0.2, 0.6), stone, Transform((x, RIM + y, WALL)))


def setup(world: World) -> None:
    pose = Transform((1.6, 1.65, 6.3), look_at=(0.25, 0.62, 0))
    world.spawn(Camera(fov=36, bloom=0.4, occlusion=0.7), pose, OrbitControls(), name="camera")
    sky = patterns.sky("#0c3c98", "#78a8e0", "#304858", sun=SUNLIGHT, glow="#ffd8a0", clouds=0.42, hills=2, seed=4)
    world.spawn(Environment(sky=sky, ambient=0.3), name="sky")
    world.spawn(DirectionalLight(SUNLIGHT, "#ffecd0", 1.2), name="sun")

    stone = Material(texture=patterns.marble("#f0e8d8", "#b0a088", size=256), roughness=0.6)
    pool(world)
    arcade(world, stone)
    world.spawn(Mesh.cylinder(0.4, DEPTH + 0.3, 24), stone, Transform((0, (0.3 - DEPTH) / 2, 0)), name="pedestal")
    world.spawn(Mesh.cylinder(0.78, 0.1, 40), stone, Transform((0, 0.35, 0)), name="plinth")
    world.spawn(Mesh.teapot(1.35, 32), Glass(tint="#f0fff8"), Transform((0, 0.41, 0)), name="teapot")

    for radius, tint, phase in ((0.5, "white", 200), (0.36, "#ffe0a0", 340)):
        orbit = Orbit(center=(0, 0.5 * radius, 0), radius=2.75, speed=5, phase=phase)
        world.spawn(Mesh.sphere(radius, 40), Reflective(tint=tint), Transform(), orbit)
    spray = Material("#e8f8ff", roughness=0.15, emissive="#607880", casts_shadow=False)
    for number in range(DROPS):
        world.spawn(Mesh.sphere(0.016, 6), spray, Transform(), name=f"drop {number}")
    for number, color in enumerate(FISH):
        world.spawn(Mesh.sphere(0.5, 12), Material(color), Transform(scale=(0.15, 0.16, 0.55)), name=f"fish {number}")
    update(world, 0)


def update(world: World, dt: float) -> None:
    for number in range(DROPS):
        age, stray = (world.time + FALL_SECONDS * number / DROPS) % FALL_SECONDS, 0.05 * math.sin(2.4 * number)
        flown = ((0.8 + stray) * age, 1.5 * age - 4.9 * age**2, 0.06 * math.cos(1.7 * number) * age)
        world.get(f"drop {number}", Transform).position = [start + way for start, way in zip(SPOUT, flown, strict=True)]
    for number in range(len(FISH)):
        angle, radius = 0.22 * world.time - 0.6 * number, 1.3 + 0.4 * (3 * number % 5)
        fish = world.get(f"fish {number}", Transform)
        fish.position = (radius * math.cos(angle), -0.35, -radius * math.sin(angle))
        fish.rotation = (0, math.degrees(angle) + 8 * math.sin(5 * world.time + number), 0)
