"""A teapot that reflects a fixed cubemap, inside the same sky: the cheapest chrome there is."""

from tain import (
    Camera,
    DirectionalLight,
    Environment,
    Lesson,
    Material,
    Mesh,
    OrbitControls,
    Reflective,
    Spin,
    Transform,
    World,
    patterns,
)

SUNLIGHT = (0.5, -0.4, -0.75)


def setup(world: World) -> None:
    sky = patterns.sky("#1c50b0", "#d0e0f0", "#284c60", sun=SUNLIGHT, clouds=0.45, hills=5, seed=3)
    world.spawn(Camera(), Transform((0, 1.5, 5), look_at=(0, 1.1, 0)), OrbitControls(), Lesson(), name="camera")
    world.spawn(Environment(sky=sky, ambient=0.3), name="sky")
    world.spawn(DirectionalLight(SUNLIGHT, shadows=False), name="sun")
    world.spawn(
        Mesh.teapot(2, 64),
        Material("#ffc060", roughness=0.2),
        Reflective(0.97, "#ffe8c8", cubemap=sky),
        Spin(20),
        name="teapot",
    )
