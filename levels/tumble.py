"""A tower, dominoes, a swing and a cannon on a mirror floor. Space fires, A and D aim, T slows time and F8 rewinds."""

import colorsys

from tain import (
    Attenuated,
    Body,
    Camera,
    Collider,
    DirectionalLight,
    Environment,
    Hinge,
    Lifetime,
    Material,
    Mesh,
    Mirror,
    OrbitControls,
    Parent,
    Sound,
    Text,
    Transform,
    Vec3,
    World,
    patterns,
    tone,
)

SHOT_MASS, SHOT_SPEED = 25, 15  # rewind to before a shot, change these, and see it again
SUNLIGHT = (-0.62, -0.5, -0.45)
BOOM = Sound(tone(110, 0.4, to=30, wave="saw"), volume=0.5, name="boom")
BRASS, IRON = Material("#d8a040", roughness=0.3), Material("#303440", roughness=0.35)
WOOD = Material("#b07848", roughness=0.7)


def setup(world: World) -> None:
    pose = Transform((0.5, 4.4, 15.5), look_at=(0.4, 1, 0))
    world.spawn(Camera(fov=38, occlusion=0.8), pose, OrbitControls(), name="camera")
    sky = patterns.sky("#1c4c98", "#b8d0e8", "#101828", sun=SUNLIGHT, glow="#ffe0b0", clouds=0.4, hills=1.5, seed=2)
    world.spawn(Environment(sky=sky, ambient=0.35), name="sky")
    world.spawn(DirectionalLight(SUNLIGHT, "#fff0dc", 2.2), name="sun")
    marble = Material(texture=patterns.marble("#283450", "#8890a8", slabs=10))
    world.spawn(Mesh.plane(40, 40), marble, Mirror(0.5), Attenuated(3), Collider(), name="floor")
    tower(world, Vec3(4, 0, -1.3))
    swing(world, Vec3(-3, 0, -3))
    dominoes(world, Vec3(-1.3, 0, -3))
    cannon(world, Vec3(-5.5, 0, 2.5))
    world.spawn(Text("Space fires, A and D aim, T slows, F8 rewinds", size=16, anchor="bottom"), name="hint")


def rainbow(share: float) -> Material:
    return Material(colorsys.hsv_to_rgb(0.75 * share, 0.75, 0.95), roughness=0.45)


def tower(world: World, foot: Vec3, storeys: int = 11) -> None:
    """A ring of bricks on each storey, across the gaps of the one below."""
    for storey in range(storeys):
        for brick in range(5):
            pose = Transform(rotation=(0, 72 * (brick + storey % 2 / 2), 0))
            pose.position = foot + pose.forward * 0.78 + (0, 0.225 + 0.45 * storey, 0)
            world.spawn(Mesh.box(0.8, 0.45, 0.36), rainbow(storey / storeys), pose, Body(mass=1, friction=0.6))


def swing(world: World, foot: Vec3) -> None:
    """It starts drawn back, and its children are a part of its shape."""
    top = foot + Vec3(0, 3.4, 0)
    world.spawn(Mesh.cylinder(0.07, 2.2, 16), WOOD, Transform(top, (90, 0, 0)), name="beam")
    for side in (-1, 1):
        world.spawn(Mesh.box(0.16, 3.6, 0.16), WOOD, Transform(foot + Vec3(0, 1.8, side)), Collider())
    pose = Transform(top, (0, 0, -62))
    seat = world.spawn(pose, Body(mass=8), Hinge(axis=(0, 0, 1)), name="swing")
    world.spawn(Mesh.box(0.55, 0.14, 1.1), Material("#e03840", roughness=0.4), Transform((0, -2.9, 0)), Parent(seat))
    for z in (-0.48, 0.48):
        world.spawn(Mesh.cylinder(0.025, 2.9, 12), BRASS, Transform((0, -1.45, z)), Parent(seat))


def dominoes(world: World, first: Vec3, count: int = 19) -> None:
    """The first is within the swing's reach. They curve round toward the camera."""
    pose = Transform(first + Vec3(0, 0.6, 0), (0, -90, 0))
    for number in range(count):
        ivory = Material("#f4f0e4" if number % 2 else "#20a8c0", roughness=0.35)
        world.spawn(Mesh.box(0.6, 1.2, 0.14), ivory, Transform(pose.position, pose.rotation), Body(0.5, friction=0.35))
        pose.rotate(-13 if number < 9 else 6)
        pose.position += pose.forward * 0.52


def cannon(world: World, foot: Vec3) -> None:
    carriage = world.spawn(Transform(foot + Vec3(0, 0.55, 0), (0, -68, 0)), name="cannon")
    barrel = world.spawn(Transform((0, 0.2, 0), (14, 0, 0)), Parent(carriage), name="barrel")
    world.spawn(Mesh.cylinder(0.34, 1.7, 32), IRON, Transform((0, 0, -0.45), (90, 0, 0)), Parent(barrel))
    world.spawn(Mesh.sphere(0.34, 32), IRON, Transform((0, 0, 0.4)), Parent(barrel))
    world.spawn(Mesh.torus(0.34, 0.14, 32), BRASS, Transform((0, 0, -1.3), (90, 0, 0)), Parent(barrel))
    for side in (-0.48, 0.48):
        world.spawn(Mesh.cylinder(0.55, 0.14, 32), WOOD, Transform((side, 0, 0), (0, 0, 90)), Parent(carriage))
        world.spawn(Mesh.sphere(0.14, 16), BRASS, Transform((side * 1.1, 0, 0)), Parent(carriage))


def update(world: World, dt: float) -> None:
    world.get("cannon", Transform).rotate(40 * dt * world.input.axis("d", "a"))
    if world.input.pressed("t"):
        world.time_scale = 0.2 if world.time_scale == 1 else 1
    if world.input.pressed("space") or world.time - dt < 2 <= world.time:  # it fires the first shot by itself
        barrel = world.get("barrel", Transform)
        shot = Body(SHOT_MASS, bounciness=0.3, velocity=barrel.forward * SHOT_SPEED, spin_drag=0.5)
        world.spawn(Mesh.sphere(0.33, 32), BRASS, Transform(barrel.world_position + barrel.forward), shot, Lifetime(20))
        world.emit(BOOM)
