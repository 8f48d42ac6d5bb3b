"""A teapot that dips into its mirror: press C until clipping is off, and the sunken part shows in the reflection."""

from tain import (
    Bounce,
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

SUNLIGHT = (-0.9, -0.8, -0.1)


def setup(world: World) -> None:
    world.spawn(
        Camera(fov=40), Transform((1.5, 2.9, 8.5), look_at=(0, 0.7, 0)), OrbitControls(), Lesson(), name="camera"
    )
    world.spawn(
        Environment(sky=patterns.sky(ground="#1c3848", sun=SUNLIGHT, clouds=0.15, hills=2), ambient=0.3), name="sky"
    )
    world.spawn(DirectionalLight(SUNLIGHT, "#fff4e0"), name="sun")

    world.spawn(
        Mesh.plane(9, 9),
        Material(texture=patterns.tiles("#a8a090", "#484038", across=8, size=1024)),
        Mirror(0.4),
        name="floor",
    )
    glaze = Material("#f07830", roughness=0.25, double_sided=True)
    world.spawn(Mesh.teapot(1.8), glaze, Transform((0, -0.95, 0)), Bounce(1.8, period=3), Spin(20), name="teapot")
