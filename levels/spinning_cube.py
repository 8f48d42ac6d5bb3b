"""The first lesson in mirrors: press S, and without the stencil the reflection leaks past the floor's edge."""

from tain import (
    Camera,
    DirectionalLight,
    Environment,
    Lesson,
    Material,
    Mesh,
    Mirror,
    OrbitControls,
    Spin,
    Transform,
    World,
    patterns,
)


def setup(world: World) -> None:
    world.spawn(Camera(), Transform((9, 17, 29), look_at=(0, 1.5, 0)), OrbitControls(), Lesson(), name="camera")
    world.spawn(Environment(sky=patterns.sky("#1c3460", "#7898c0", "#141c2c", clouds=0), ambient=0.35), name="sky")
    world.spawn(DirectionalLight((-0.5, -1, -0.7), intensity=0.95), name="sun")

    # A floor that is 70% opaque leaves 30% for the reflection.
    floor = Material(texture=patterns.checker("#7888a0", "#303a50"))
    world.spawn(Mesh.plane(20, 20), floor, Mirror(0.3), name="floor")
    crate = Material(texture=patterns.planks("#e8a050", framed=True))
    world.spawn(Mesh.cube(7), crate, Transform((0, 7, 0), rotation=(20, 25, 12)), Spin(40), name="cube")
