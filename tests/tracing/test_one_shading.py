"""What a ray meets looks as it does when it is rasterised, so flat chrome gives the picture that a mirror does."""

import numpy as np
import pytest
from render.stage import differing, flat, stage

from tain import (
    Attenuated,
    Camera,
    DirectionalLight,
    Environment,
    Fog,
    Material,
    Mesh,
    Mirror,
    Morph,
    PointLight,
    Portal,
    Reflective,
    Screen,
    Shader,
    SpotLight,
    Texture,
    Transform,
    patterns,
)
from tain.assets.geometry import Geometry
from tain.components.mesh import Skin

AT = (0, 1, 6)  # behind the camera, so that it is seen only by reflection
FACING = Transform(AT, rotation=(10, 160, 0), scale=4)
CHECKS = patterns.checker("orange", "navy", squares=4, size=64)
Y, X = np.mgrid[-1:1:64j, -1:1:64j]
RING = np.dstack([CHECKS[..., :3], 255 * (np.abs(np.hypot(X, Y) - 0.6) < 0.25)]).astype(np.uint8)
VEIL = np.dstack([CHECKS[..., :3], 128 + 120 * X]).astype(np.uint8)
BUMPS = np.dstack([128 + 90 * np.sin(6 * X), 128 + 90 * np.sin(5 * Y), 230 + 0 * X]).astype(np.uint8)
RAMPS = np.dstack([128 + 120 * X, 128 + 120 * Y, 128 - 120 * X]).astype(np.uint8)
SKY = patterns.sky()
STRIPES = """
uniform sampler2D picture;
uniform float bands;
void surface(inout Surface s) {
    if (length(s.local_position.xy) < 0.15) discard;
    float wave = sin(bands * s.position.y + time);
    s.color = mix(texture(picture, s.uv).rgb, vec3(gl_FrontFacing), smoothstep(-fwidth(wave), fwidth(wave), wave));
    s.emissive = vec3(0.0, gl_FragCoord.x / 600.0, 0.0);
}
"""
FEATURES = {}


def feature(build):
    FEATURES[build.__name__] = build
    return build


def panel(**material):
    return lambda world, folder: world.spawn(Mesh.quad(), Material(**material), FACING)


def ball(*more, **material):
    def build(world, folder):
        world.spawn(Mesh.sphere(1.5, 24), Material(**material), Transform(AT, scale=(1.3, 0.8, 1)))
        for each in more:
            world.spawn(*each)

    return build


FEATURES |= {
    "texture": panel(texture=CHECKS),
    "small texels": panel(texture=Texture(patterns.checker(squares=8), repeat=5)),
    "texture on a curve": ball(texture=CHECKS),
    "cut-out": panel(texture=RING),
    "blended texture": panel(texture=VEIL, alpha="blend"),
    "opacity map": panel(color="red", opacity_map=RAMPS),
    "both sides of a pane": ball(color="red", opacity=0.4, double_sided=True),
    "normal map": panel(normal_map=BUMPS, roughness=0.5),
    "other maps": panel(metal_rough_map=RAMPS, metallic=1, occlusion_map=RAMPS, emissive="red", emissive_map=CHECKS),
    "metal under a sky": ball([Environment(sky=SKY, sky_light=1)], color="gold", metallic=1, roughness=0.3),
    "lamps": ball(
        [PointLight("red", 30), Transform((3, 3, 3))],
        [SpotLight("green", 90), Transform((-3, 5, 3), look_at=AT)],
        roughness=0.4,
    ),
    "fog": ball([Fog("white", 0.06)], color="red"),
}


def sheet(**more):
    corners = [(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)]
    uvs = [(0, 1), (1, 1), (1, 0), (0, 0)]
    return Mesh.of(Geometry.of(corners, [(0, 1, 2), (0, 2, 3)], [(0, 0, 1)] * 4, uvs, **more))


@feature
def vertex_data(world, folder):
    colors = [(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (1, 1, 1, 1)]
    mesh = sheet(colors=colors, tangents=[(0, 1, 0, -1)] * 4, second_uvs=[(0, 0), (0, 2), (1, 2), (1, 0)])
    world.spawn(mesh, Material(texture=Texture(CHECKS, uv_set=1), normal_map=BUMPS), FACING)


@feature
def users_shader(world, folder):
    (folder / "stripes.glsl").write_text(STRIPES)
    shader = Shader(folder / "stripes.glsl", picture=Texture(CHECKS), bands=5)
    world.spawn(Mesh.quad(), Material(shader=shader), FACING)
    world.run(0.5)


@feature
def skin_and_morph(world, folder):
    morphs = {"vertices": [[(0, 0, 0), (0.5, 0, 0), (0, 0, 0), (0, 0, 0)]], "normals": [[(1, 0, 0)] * 4]}
    joints, weights = [(0, 1, 0, 0)] * 4, [(1, 0, 0, 0)] * 2 + [(0.2, 0.8, 0, 0)] * 2
    mesh = sheet(joints=joints, weights=weights, morphs=morphs, morph_weights=[0])
    bones = [world.spawn(FACING), world.spawn(Transform(AT, rotation=(-20, 180, 30), scale=3), name="bone")]
    world.spawn(mesh, Material(texture=CHECKS), Skin(bones, [np.eye(4)] * 2), Morph([0.7]), name="sheet")


@feature
def flat_shaded_skin(world, folder):
    corners, weights = sheet().vertices, [(1, 0, 0, 0)] * 2 + [(0, 1, 0, 0)] * 2
    mesh = Mesh.of(Geometry.of(corners, sheet().triangles, joints=[(0, 1, 0, 0)] * 4, weights=weights))
    bones = [world.spawn(FACING), world.spawn(Transform((0, 1, 8), rotation=(0, 200, 0), scale=4))]
    world.spawn(mesh, Material("red"), Skin(bones, [np.eye(4)] * 2))


@feature
def odd_scales(world, folder):
    world.spawn(Mesh.teapot(1, 12), Material("red"), Transform((-1.5, 0, 6), scale=(-1.5, 2, 1)))
    world.spawn(Mesh.cube(), flat("green"), Transform((2, 1, 6), rotation=(0, 20, 0), scale=(2, 2, 0)))
    world.spawn(Mesh.cube(), Transform(AT, scale=0))


@feature
def fading_mirror(world, folder):
    floor = Material(texture=patterns.marble(gloss=True))
    world.spawn(Mesh.plane(9, 9), floor, Mirror(0.8, "#ffd0d0", fresnel=True), Attenuated(1), Transform((0, -0.9, 5)))
    world.spawn(Mesh.quad(), flat("white", texture=RING), FACING)
    world.spawn(Fog("blue", 0.03))


@feature
def mirror_on_a_wall(world, folder):
    world.spawn(Mesh.quad(1.2, 1.2), Material("red"), FACING)
    world.spawn(Mesh.quad(), Mirror(0.7), FACING)


@feature
def mirror_pane(world, folder):
    world.spawn(Mesh.quad(), Material("red", opacity=0.5), Mirror(0.7), FACING)


@feature
def portal(world, folder):
    world.spawn(Mesh.quad(), Portal("exit"), FACING)
    world.spawn(Transform((30, 1, 0), scale=2), name="exit")
    world.spawn(Mesh.teapot(1, 12), Material("red"), Transform((30, 0.5, 3)))
    world.spawn(Fog("white", 0.04))


@feature
def screen(world, folder):
    world.spawn(Camera(active=False), Transform((30, 1, 4), look_at=(30, 0.5, 0)), name="watching")
    world.spawn(Mesh.cube(2), flat("red"), Transform((30, 0, 0), rotation=(0, 30, 0)))
    world.spawn(Mesh.quad(), Screen("watching"), FACING)


@feature
def given_cubemap(world, folder):
    world.spawn(Mesh.sphere(1.5), Reflective(0.8, cubemap=SKY), Transform(AT))


def before(shiny, *more, **camera):
    """A lit floor, and a camera that looks into a wall of this."""
    world = stage((0.4, 1.5, 2), (0, 1, -1), background="#305070", ambient=0.3, **camera)
    world.spawn(DirectionalLight((0.4, -0.7, 0.8), intensity=0.7))
    world.spawn(Mesh.plane(20, 20), Material("#909080"), Transform((0, -1, 0)))
    world.spawn(Mesh.quad(4, 2.2), shiny, Transform((0, 1, -1)), *more)
    return world


@pytest.mark.parametrize("name", FEATURES)
def test_flat_chrome_shows_what_a_mirror_does(name, shoot, renderer, tmp_path):
    pictures = []
    for kind in (Mirror, Reflective):
        world = before(kind(0.9, "#f0ffe0"))
        FEATURES[name](world, tmp_path)
        pictures.append(shoot(world))
    assert renderer.stats.rays > 0
    assert differing(pictures[0], shoot(before(Mirror(0.9, "#f0ffe0")))) > 0.03
    assert differing(*pictures) < 0.004


@pytest.mark.parametrize(
    "own", [Material(texture=CHECKS), Material("red", opacity=0.6), Material(texture=RING, alpha="cutout")]
)
def test_its_own_material_shows_as_a_mirrors_does(own, shoot, tmp_path):
    worlds = [before(kind(0.5), own) for kind in (Mirror, Reflective)]
    for world in worlds:
        ball(color="green")(world, tmp_path)
    assert differing(*map(shoot, worlds)) < 0.004


@pytest.mark.parametrize("camera", [{"ortho_height": 4}, {"bounces": 0}, {"exposure": 2, "tone_map": "filmic"}])
def test_it_does_so_for_any_camera(camera, shoot):
    worlds = [before(kind(0.8), **camera) for kind in (Mirror, Reflective)]
    for world in worlds:
        world.spawn(Mesh.cube(), Material("red"), Transform((-0.5, 0, 3.5), rotation=(0, 30, 0)))
    assert differing(*map(shoot, worlds)) < 0.004


def test_it_is_as_deep_in_fog_as_a_mirror_behind_a_portal_that_scales(shoot):
    worlds = [before(kind()) for kind in (Mirror, Reflective)]
    for world in worlds:
        world.add("camera", Transform((50, 1, 6)))
        world.spawn(Mesh.quad(9, 9), Portal("exit"), Transform((50, 1, 0)))
        world.spawn(Transform((0, 1, 1), (0, 180, 0), 0.3), name="exit")
        world.spawn(Mesh.cube(3), flat("red"), Transform((0, 1, 4)))
        world.spawn(Fog("white", 0.05))
    assert differing(*map(shoot, worlds)) < 0.004


def test_edges_in_it_are_as_smooth_as_in_a_mirror(shoot, renderer):
    worlds = [before(kind()) for kind in (Mirror, Reflective)]
    for world in worlds:
        world.spawn(Mesh.teapot(3, 12), flat("white"), Transform(AT, rotation=(0, 0, 20)))
    above_shadows = slice(56)  # whose edges rays smooth too, and the rasteriser does not
    jagged = shoot(worlds[1])[above_shadows]
    renderer.samples = 4
    mirror, chrome = (shoot(world)[above_shadows] for world in worlds)
    assert differing(mirror, chrome) < differing(mirror, jagged) / 5


def test_it_follows_joints_and_morphs_from_frame_to_frame(shoot, tmp_path):
    worlds = [before(kind()) for kind in (Mirror, Reflective)]
    for world in worlds:
        skin_and_morph(world, tmp_path)
    still = shoot(worlds[1])
    for world in worlds:
        world.get("bone", Transform).position = (1.5, 2, 6)
        world.get("sheet", Morph).weights = [-0.5]
    moved = shoot(worlds[1])
    assert differing(moved, still) > 0.02
    assert differing(moved, shoot(worlds[0])) < 0.004
