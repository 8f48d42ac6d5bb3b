"""Functions that spawn what every level has. Lengths are in metres, and +Y is up."""

from tain import (
    Camera,
    Collider,
    DirectionalLight,
    Environment,
    FollowCamera,
    Material,
    Mesh,
    Mirror,
    Parent,
    PlayerControls,
    Texture,
    Transform,
    World,
    patterns,
)

SUNLIGHT = (0.7, -0.6, -0.35)


def spawn_daylight(world: World) -> None:
    world.spawn(Environment(sky=patterns.sky(sun=SUNLIGHT, hills=4), ambient=0.35), name="sky")
    world.spawn(DirectionalLight(SUNLIGHT, "#fff0d8", intensity=1.1), name="sun")


def spawn_courtyard(world: World) -> None:
    """A walled floor that runs from -9 to 9 in x and z."""
    tiles = Texture(patterns.tiles("#e0c8a0", "#907858"), repeat=3)
    world.spawn(Mesh.plane(18, 18), Material(texture=tiles), Collider(), name="floor")
    for turn in (0, 90, 180, 270):
        side = world.spawn(Transform(rotation=(0, turn, 0)))
        wall = Transform((0.25, 0.9, -9.25))
        world.spawn(Mesh.box(18.5, 1.8, 0.5), Material("#d8805c"), wall, Collider(), Parent(side))


def spawn_mirror(world: World, x: float, z: float, turn: float = 0) -> None:
    """A framed mirror that faces +Z, until it is turned by some degrees."""
    pose = Transform((x, 2.1, z), rotation=(0, turn, 0))
    frame = world.spawn(Mesh.box(12.4, 4.2, 0.3), Material("#c89838", roughness=0.4), pose, Collider())
    world.spawn(Mesh.quad(12, 3.8), Mirror(tint="#e0f0f0"), Transform((0, 0, 0.16)), Parent(frame))


def spawn_player(world: World) -> None:
    """A body that the keys steer, and a camera that follows it."""
    body = Mesh.capsule(0.4, 1.4, segments=24)
    paint = Material("#2878e0", roughness=0.4)
    player = world.spawn(body, paint, Transform((0, 0.7, 2)), PlayerControls(), name="player")
    visor = Transform((0, 0.3, -0.24), scale=(1.4, 0.7, 1))
    world.spawn(Mesh.sphere(0.22, segments=16), Material("#fff8e0", roughness=0.3), visor, Parent(player))
    world.spawn(FollowCamera(player, pitch=-16), Camera(fov=55, bloom=0.4, occlusion=0.7), name="camera")
