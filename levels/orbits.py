"""A cube with a live cubemap in a turning room. Press M to mix more of its matte material in."""

from tain import (
    Camera,
    Environment,
    Lesson,
    Material,
    Mesh,
    Orbit,
    OrbitControls,
    Parent,
    PointLight,
    Reflective,
    Spin,
    Text,
    Transform,
    World,
    patterns,
)

WALLS = {
    "#c86050": (0, 0, 0),
    "#5890c8": (0, 90, 0),
    "#68b078": (0, 180, 0),
    "#d8b058": (0, 270, 0),
    "#d0ccc4": (-90, 0, 0),
    "#9088b0": (90, 0, 0),
}
MOONS = ["#ff4050", "#30d080", "#40a0ff", "#ff9820", "#e060f0", "#f0f0f0"]
SHARES = [1.0, 0.7, 0.4, 0.0]


def setup(world: World) -> None:
    world.spawn(Camera(fov=50), Transform((2.5, 1.6, 7), look_at=(0, 0, 0)), OrbitControls(), Lesson(), name="camera")
    world.spawn(Environment(ambient=0.4))
    world.spawn(
        Mesh.sphere(0.25, 24),
        Material("#ffe030", unlit=True),
        PointLight("#fff0d0", 30),
        Orbit((0, 2.4, 0), 3, speed=-20, phase=160),
        name="light",
    )

    room = world.spawn(Transform(), Spin(4), name="room")
    for color, rotation in WALLS.items():
        wall = Transform(rotation=rotation)
        wall.position = wall.forward * 8
        world.spawn(
            Mesh.quad(16, 16), Material(color, texture=patterns.tiles("white", "#505050", across=8)), wall, Parent(room)
        )

    chrome = Reflective(tint="#f0f4ff", resolution=512)
    world.spawn(Mesh.cube(2.2), Material("#c0c8d8"), Transform(rotation=(12, 0, 8)), Spin(-10), chrome, name="cube")
    for i, color in enumerate(MOONS):
        orbit = Orbit((0, 0.3 * i - 1.1, 0), radius=2.2 + 0.3 * i, speed=60 - 8 * i, phase=137 * i)
        world.spawn(Mesh.cube(0.45), Material(color, roughness=0.5), orbit, Spin(80, axis=(1, 1, 0)))
    world.spawn(Text("M: more matte", anchor="bottom"), name="hint")


def update(world: World, dt: float) -> None:
    if world.input.pressed("m"):
        chrome = world.get("cube", Reflective)
        chrome.reflectivity = next((share for share in SHARES if share < chrome.reflectivity), SHARES[0])
        world.get("hint", Text).text = f"M: more matte (now {1 - chrome.reflectivity:.0%})"
