"""A hall of mirrors to fly through."""

from tain import (
    Bounce,
    Camera,
    Environment,
    FlyControls,
    Material,
    Mesh,
    Mirror,
    Parent,
    PointLight,
    Spin,
    Texture,
    Transform,
    World,
    patterns,
)

WIDTH, LENGTH, HEIGHT = 6, 16, 4
GOLD = Material("#e0a840", roughness=0.35)


def wall(world: World, position: tuple[float, float, float], turn: float, width: int) -> None:
    """One mirror, with gilded posts and rails in front of it."""
    glass = Mirror(0.93, tint="#ecf8f4")
    pane = world.spawn(Mesh.quad(width, HEIGHT), Material("#080c10"), Transform(position, (0, turn, 0)), glass)
    for x in range(-width // 2, width // 2 + 1, 6 if width == WIDTH else 4):
        world.spawn(Mesh.cube(), GOLD, Transform((x, 0, 0), scale=(0.16, HEIGHT, 0.12)), Parent(pane))
    for y in (-HEIGHT / 2, HEIGHT / 2):
        world.spawn(Mesh.cube(), GOLD, Transform((0, y, 0), scale=(width, 0.25, 0.1)), Parent(pane))


def setup(world: World) -> None:
    pose = Transform((1.6, 1.7, 6.5), look_at=(-1.2, 1.6, 0))
    world.spawn(Camera(fov=55, bloom=0.5), pose, FlyControls(), name="camera")
    world.spawn(Environment(background="#101426", ambient=0.22))
    world.spawn(
        Mesh.plane(WIDTH, LENGTH),
        Material(texture=Texture(patterns.checker("#d8d0c0", "#30242c", 2), repeat=(3, 8))),
        name="floor",
    )
    for side in (-1, 1):
        wall(world, (side * WIDTH / 2, HEIGHT / 2, 0), -90 * side, LENGTH)
        wall(world, (0, HEIGHT / 2, side * LENGTH / 2), 90 + 90 * side, WIDTH)

    for z, color in ((-4, "#20a0e0"), (2, "#e03048")):
        bulb = Material("black", unlit=True, emissive="#ffd8a0", emissive_strength=3)
        world.spawn(Mesh.sphere(0.16, 20), bulb, PointLight("#ffe0b0", 9, shadows=False), Transform((0, 3.3, z + 1)))
        world.spawn(Mesh.cube(), Material("#e8e0d0"), Transform((0, 0.45, z), scale=(0.6, 0.9, 0.6)))
        jewel = Transform((0, 1.45, z), rotation=(35, 0, 45), scale=0.5)
        world.spawn(Mesh.cube(), Material(color, roughness=0.3), jewel, Spin(40), Bounce(0.15, period=3))
