"""Mirrors that throw patches of sunlight into the shade, a rough floor that blurs what stands on it, and chrome."""

import math

from tain import (
    Camera,
    DirectionalLight,
    Environment,
    Material,
    Mesh,
    Mirror,
    OrbitControls,
    Parent,
    Reflective,
    Texture,
    Transform,
    Vec3,
    World,
    patterns,
)

SUNLIGHT = Vec3(-0.85, -0.62, 0.12).normalized()
PANES = {"#ffc050": Vec3(-4.4, 1.3, -0.9), "#ff7088": Vec3(-4.2, 1.3, 1.1), "#70d0ff": Vec3(-3.6, 1.3, 3)}


def aim(world: World) -> None:
    """Turn each mirror halfway between the sun and the spot that it should light."""
    for i, (tint, position) in enumerate(PANES.items()):
        spot = Vec3(-2.2 + 2.4 * i + 0.7 * math.sin(0.5 * world.time + 2 * i), 2.3 + 0.2 * i, -4)
        world.get(tint, Transform).face(position - ((spot - position).normalized() - SUNLIGHT))


def setup(world: World) -> None:
    pose = Transform((3.2, 2.6, 8.6), look_at=(-0.8, 1.3, -1))
    world.spawn(Camera(fov=42, bloom=0.4, occlusion=0.7), pose, OrbitControls(), name="camera")
    world.spawn(
        Environment(sky=patterns.sky(ground="#284838", sun=SUNLIGHT, hills=3, clouds=0.3), ambient=0.24), name="sky"
    )
    world.spawn(DirectionalLight(SUNLIGHT, "#fff4e0", 1.2), name="sun")

    boards = Material(texture=patterns.planks("#c09060", boards=24, size=1024))
    world.spawn(
        Mesh.plane(12, 12), boards, Transform((0, 0, 1.7)), Mirror(0.14, roughness=0.45, fresnel=True), name="floor"
    )
    plaster = Material(texture=Texture(patterns.tiles("#fff0dc", "#b0a090"), repeat=(4, 1.4)))
    world.spawn(Mesh.box(12, 4.2, 0.3), plaster, Transform((0, 2.1, -4.15)), name="wall")
    for x in range(-5, 6, 2):  # a pergola, for stripes of shade
        world.spawn(Mesh.box(0.2, 0.25, 3), Material("#70482c"), Transform((x, 4.1, -2.6)))

    bronze = Material("#a07838", roughness=0.4)
    for tint, position in PANES.items():
        glass = Mirror(tint=tint, throws_light=True)
        pane = world.spawn(Mesh.disc(0.85), Material(double_sided=True), Transform(position), glass, name=tint)
        world.spawn(Mesh.torus(0.87, 0.09, 40), bronze, Transform(rotation=(90, 0, 0)), Parent(pane))
        world.spawn(Mesh.cone(0.3, 0.55, 16), bronze, Transform(position.replace(y=0.27)))
    aim(world)

    world.spawn(Mesh.sphere(0.9), Reflective(tint="#e8e8e8"), Transform((2.2, 0.9, -0.4)), name="ball")
    world.spawn(
        Mesh.teapot(1, 32), Material("#2878c0", roughness=0.3), Transform((0.2, 0, 2.2), (0, 200, 0)), name="teapot"
    )


def update(world: World, dt: float) -> None:
    aim(world)
