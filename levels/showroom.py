"""A chrome teapot on marble at sundown: flat and curved mirrors, lamplight and shadows together."""

from tain import (
    Attenuated,
    Bounce,
    Camera,
    DirectionalLight,
    Environment,
    Lesson,
    Material,
    Mesh,
    Mirror,
    Orbit,
    OrbitControls,
    PointLight,
    Reflective,
    Spin,
    Transform,
    World,
    patterns,
)

SUNLIGHT = (0.85, -0.45, -0.12)
JEWELS = ["#f0283c", "#ff8a1e", "#ffd23c", "#2fd470", "#1ec0f0", "#b050f0"]


def setup(world: World) -> None:
    pose = Transform((0.4, 2.3, 9.4), look_at=(0, 0.8, 0))
    world.spawn(Camera(fov=35, bloom=0.5), pose, OrbitControls(), Lesson(), name="camera")
    dusk = patterns.sky("#0c2c70", "#5880b8", "#060c1c", sun=SUNLIGHT, glow="#ffbe80", clouds=0.42, hills=1.8, seed=4)
    world.spawn(Environment(sky=dusk, ambient=0.18), name="sky")
    world.spawn(DirectionalLight(SUNLIGHT, "#ffe0c0", 2.1), name="sun")

    # The texture's alpha is the gloss, so the veins reflect less than the stone.
    marble = patterns.marble("#414e68", "#e8d4a8", slabs=4, gloss=True)
    world.spawn(Mesh.plane(13, 13), Material(texture=marble), Mirror(0.6), Attenuated(2), name="floor")

    chrome, pose = Reflective(resolution=512), Transform((0, 0.06, 0), rotation=(0, -8, 0))
    world.spawn(Mesh.teapot(2, 36), chrome, pose, Bounce(0.45, period=2.4), name="teapot")
    for i, color in enumerate(JEWELS):
        orbit = Orbit(center=(0, 0.6, 0), radius=3.3, speed=18, phase=360 * i / len(JEWELS) - 4)
        world.spawn(
            Mesh.cube(0.48), Material(color, roughness=0.4), Transform(rotation=(35, 50 * i, 20)), orbit, Spin(50)
        )

    globe = Material("black", unlit=True, emissive="#ffd090", emissive_strength=7)
    brass = Material("#b08840", roughness=0.35, casts_shadow=False)
    world.spawn(Mesh.sphere(0.22, 32), globe, PointLight("#ffe0b8", 14), Transform((3.9, 2.65, 1.2)), name="lamp")
    world.spawn(Mesh.cylinder(0.025, 2.5, 12), brass, Transform((3.9, 1.25, 1.2)), name="lamp post")
