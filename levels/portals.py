"""A path that never ends, a hut that is larger inside, and a door that shrinks you. V changes the view."""

from tain import (
    Camera,
    Character,
    Collider,
    DirectionalLight,
    Entity,
    Environment,
    FirstPersonCamera,
    FollowCamera,
    Material,
    Mesh,
    Mirror,
    Parent,
    PlayerControls,
    Portal,
    Spin,
    Text,
    Texture,
    Transform,
    Vec3,
    World,
    patterns,
)

SUNLIGHT = (-0.5, -0.85, -0.6)
START = Vec3(-0.8, 0, 1.3)
HALL = Vec3(0, 0, 250)  # the hall's threshold, out of sight
PICNIC = Vec3(1.9, 0, -0.6)  # the tiny door's
WIDTH, HEIGHT = 2.0, 3.0  # of a doorway


def block(world: World, size: tuple[float, float, float], material: Material, pose: Transform, *more: object) -> Entity:
    return world.spawn(Mesh.box(*size), material, pose, Collider(), *more)


def doorway(world: World, name: str, to: str, color: str, pose: Transform) -> None:
    """A portal on a slab, in a frame. `pose` is that of its threshold, and its scale is the size of who comes out."""
    threshold, paint = world.spawn(pose), Material(color, roughness=0.5)
    opening, haze = Transform((0, HEIGHT / 2, 0)), Material("#b8cce0", unlit=True, casts_shadow=False)
    world.spawn(Mesh.quad(WIDTH, HEIGHT), haze, Portal(to), opening, Parent(threshold), name=name)
    backing = Material(color, casts_shadow=False)  # or its shadow would end at the threshold
    block(world, (WIDTH, HEIGHT, 0.1), backing, Transform((0, HEIGHT / 2, -0.07)), Parent(threshold))
    block(world, (WIDTH + 0.7, 0.3, 0.36), paint, Transform((0, HEIGHT + 0.15, -0.04)), Parent(threshold))
    for side in (-1, 1):
        post = Transform((side * (WIDTH / 2 + 0.11), HEIGHT / 2, -0.04))
        block(world, (0.22, HEIGHT, 0.26), paint, post, Parent(threshold))


def courtyard(world: World) -> None:
    paving = Material(texture=Texture(patterns.tiles("#e0d0b0", "#9c8c74"), repeat=(7, 7)))
    world.spawn(Mesh.plane(28, 28), paving, Collider(), name="paving")
    plaster = Material(texture=Texture(patterns.tiles("#f0d8b8", "#c0a080", seed=2), repeat=(7, 0.75)))
    for x, z, turn in ((0, -14, 0), (0, 14, 0), (-14, 0, 90), (14, 0, 90)):
        block(world, (28.4, 2.4, 0.4), plaster, Transform((x, 1.2, z), (0, turn, 0)))


def endless_path(world: World) -> None:
    """Two doorways that face each other. Who walks in at one comes out of the other, and can see their own back."""
    doorway(world, "loop ahead", "loop behind", "#e86830", Transform((-4.6, 0, -3)))
    doorway(world, "loop behind", "loop ahead", "#e86830", Transform((-4.6, 0, 3), (0, 180, 0)))
    runner = Material(texture=Texture(patterns.checker("#c84028", "#f0c880", 2), repeat=(2, 8)))
    world.spawn(Mesh.plane(1.4, 6), runner, Transform((-4.6, 0.01, 0)))
    for x, z in ((-6.1, -1.5), (-6.1, 1.5), (-3.1, -1.5), (-3.1, 1.5)):
        world.spawn(Mesh.cone(0.4, 1.5, 12), Material("#3c8040"), Transform((x, 1.05, z)))
        block(world, (0.5, 0.35, 0.5), Material("#a85838"), Transform((x, 0.175, z)))


def hut(world: World) -> None:
    """Three metres across, as a walk around it shows."""
    boards = Material(texture=patterns.planks("#4880c0", boards=9))
    block(world, (3, 3.4, 3), boards, Transform((0, 1.7, -4.52)))
    world.spawn(Mesh.cone(2.5, 1.3, 4), Material("#284068"), Transform((0, 4.05, -4.52), (0, 45, 0)))
    doorway(world, "hut", "hall", "#f0f0e8", Transform((0, 0, -3)))


def hall(world: World) -> None:
    """What is inside the hut. Its door faces the other way, so the sun falls alike on both sides."""
    doorway(world, "hall", "hut", "#f0f0e8", Transform(HALL, (0, 180, 0)))
    middle = HALL - (0, 0, 13)
    marble = Material(texture=Texture(patterns.marble("#24485c", "#c8e0e8", slabs=2, seed=5), repeat=(3, 5)))
    world.spawn(Mesh.plane(16, 26), marble, Mirror(0.25), Transform(middle), Collider(), name="marble")
    walls = Material(texture=Texture(patterns.tiles("#88b0d8", "#486890", seed=4), repeat=(5, 2)))
    for x, z, length, turn in ((0, 13.22, 16, 0), (0, -13.2, 16, 0), (8.2, 0, 26.8, 90), (-8.2, 0, 26.8, 90)):
        block(world, (length, 8, 0.4), walls, Transform(middle + Vec3(x, 4, z), (0, turn, 0)))
    stone = Material("#f0e8d8")
    for z in range(-10, 11, 4):
        world.spawn(Mesh.box(16, 0.5, 0.9), stone, Transform(middle + Vec3(0, 7.75, z)))
        for x in (-3.6, 3.6):
            world.spawn(Mesh.cylinder(0.4, 7.5, 16), stone, Transform(middle + Vec3(x, 3.75, z)), Collider("capsule"))
    gold = Material("#f8c040", roughness=0.35, emissive="#503000")
    for radius, speed, axis in ((2, 25, (1, 0, 0)), (1.55, -40, (0, 0, 1)), (1.1, 60, (1, 0, 1))):
        pose = Transform(middle + Vec3(0, 3.4, -3), (70, 40 * radius, 0))
        world.spawn(Mesh.torus(radius, 0.2, 40), gold, pose, Spin(speed, axis))

    # A well under the rings, which drops you back into the courtyard.
    well, sky = middle + Vec3(0, 0.01, -3), Vec3(0, 7.5, 9)
    world.spawn(Mesh.disc(1.4, 32), Portal("skylight"), Transform(well, (-90, 0, 0)), name="well")
    world.spawn(Mesh.disc(1.4, 32), Portal("well"), Transform(sky, (90, 180, 0)), name="skylight")
    for centre in (well, sky):
        world.spawn(Mesh.torus(1.45, 0.16, 32), gold, Transform(centre))


def picnic(world: World) -> None:
    """A doorway, and its partner at a fifth of the size, among tea things."""
    doorway(world, "tall door", "tiny door", "#38a868", Transform((4.6, 0, -3)))
    doorway(world, "tiny door", "tall door", "#38a868", Transform(PICNIC, scale=0.2))
    cloth = Material(texture=patterns.checker("#f8f0e8", "#d85060", 12))
    world.spawn(Mesh.plane(2.6, 2.6), cloth, Transform(PICNIC + Vec3(0, 0.004, 1.3)))
    china, pose = Material("#3878c8", roughness=0.3), Transform(PICNIC + Vec3(0.15, 0, 2.1), (0, 200, 0))
    world.spawn(Mesh.teapot(0.55, 24), china, pose, Collider("mesh"), name="teapot")
    peel = Material("#f09020", roughness=0.6)
    world.spawn(Mesh.sphere(0.13, 24), peel, Transform(PICNIC + Vec3(0.55, 0.13, 1.1)), Collider("sphere"))
    for step, color in enumerate(("#f8e070", "#78c8a0", "#f8a0b0", "#ffffff"), 1):  # stairs, to one who is small
        height = 0.06 * step
        block(world, (0.2, height, 0.2), Material(color), Transform(PICNIC + Vec3(-0.55, height / 2, 0.7 + 0.2 * step)))


def setup(world: World) -> None:
    world.spawn(
        Environment(sky=patterns.sky(ground="#486848", sun=SUNLIGHT, hills=3, clouds=0.3), ambient=0.42), name="sky"
    )
    world.spawn(DirectionalLight(SUNLIGHT, "#fff4e0", 0.9), name="sun")
    for build in (courtyard, endless_path, hut, hall, picnic):
        build(world)

    player = world.spawn(Character(4.5), PlayerControls(), Transform(START), name="player")
    world.spawn(
        Mesh.capsule(0.35, 1.7, 24), Material("#f8c830", roughness=0.5), Transform((0, 0.85, 0)), Parent(player)
    )
    world.spawn(Mesh.box(0.44, 0.14, 0.2), Material("#202838"), Transform((0, 1.35, -0.25)), Parent(player))
    world.spawn(Mesh.box(0.42, 0.55, 0.2), Material("#b84028"), Transform((0, 0.95, 0.35)), Parent(player))
    world.spawn(Camera(fov=60, occlusion=0.7), FollowCamera(player, distance=4, pitch=-10), name="camera")
    world.spawn(Text("WASD walks, Space jumps, V changes the view", size=16, anchor="bottom"), name="keys")


def change_view(world: World) -> None:
    body = world.get("player", Transform)
    if follower := world.try_get("camera", FollowCamera):
        body.rotation = (0, follower.yaw, 0)
        world.remove("camera", FollowCamera)
        world.add("camera", FirstPersonCamera("player"))
    else:
        world.remove("camera", FirstPersonCamera)
        world.add("camera", FollowCamera("player", distance=4, pitch=-10, yaw=body.rotation.y))


def update(world: World, dt: float) -> None:
    if world.input.pressed("v"):
        change_view(world)
