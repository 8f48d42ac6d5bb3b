import numpy as np
import pytest
from models.files import SQUARE, SQUARE_UVS, Gltf, arm, square

from tain import (
    Camera,
    DirectionalLight,
    Material,
    Mesh,
    Mirror,
    Model,
    OrbitControls,
    Renderer,
    Transform,
    load,
    new_world,
)


@pytest.fixture(scope="module")
def renderer():
    with Renderer(size=(96, 96)) as renderer:
        yield renderer


def shot(renderer, world):
    renderer.draw(world)
    return renderer.read().astype(int)


def red(pixels):
    return pixels[..., 0] > 2 * pixels[..., 1:].max(2) + 60


def test_a_texture_lies_the_right_way_up(renderer, tmp_path):
    gltf, colors = Gltf(), [[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (200, 200, 200)]]
    texture = {"index": gltf.texture(colors, sampler=gltf.add("samplers", magFilter=9728))}
    unlit = {"pbrMetallicRoughness": {"baseColorTexture": texture}, "extensions": {"KHR_materials_unlit": {}}}
    attributes = {"TEXCOORD_0": gltf.accessor(SQUARE_UVS)}
    gltf.node(mesh=gltf.mesh(attributes=attributes, material=gltf.add("materials", **unlit)))
    world = new_world()
    world.spawn(Model(gltf.save(tmp_path / "flag.glb")))
    world.spawn(Camera(ortho_height=1), Transform((0.5, 0.5, 2)))
    assert np.allclose(shot(renderer, world)[24::48, 24::48], colors, atol=1)


def test_a_skin_bends_alike_in_view_in_a_mirror_and_in_its_shadow(renderer, tmp_path):
    world = new_world()
    world.spawn(Model(arm().save(tmp_path / "arm.glb"), clip={"Bend": 1}, loop=False))
    wall = world.spawn(Mesh.quad(20, 20), Material(), Transform((0, 0, -1)))
    world.spawn(DirectionalLight((3, 0, -1)))
    camera = Transform((1.5, 1, 5))
    world.spawn(Camera(ortho_height=8), camera)
    straight = red(shot(renderer, world))
    world.run(1)
    pixels = shot(renderer, world)
    bent, shadow = red(pixels), pixels[..., 1] < pixels[0, 0, 1] - 10
    assert (bent != straight).sum() > straight.sum() / 2
    assert ((shadow & ~bent) != np.roll(bent, 36, 1)).sum() < bent.sum() / 4  # 3 m to the right
    world.add(wall, Mirror())
    camera.z = -0.5  # between the arm and the mirror
    assert (red(shot(renderer, world)) != bent).sum() < bent.sum() / 10


def test_copies_share_draw_calls(renderer, tmp_path):
    world, path, calls = new_world(), square().save(tmp_path / "square.glb"), []
    world.spawn(Camera(), Transform((0, 0, 40)))
    for count in (1, 30):
        for x in range(count):
            world.spawn(Model(path), Transform((x - 15, count / 10, 0)))
        shot(renderer, world)
        calls.append(renderer.stats.draw_calls)
    assert calls[0] == calls[1]


@pytest.mark.parametrize("size", [(1e-4, 1e-4), (5000, 1000), (1, 10)])
def test_the_viewer_frames_a_model_of_any_size(renderer, tmp_path, size):
    gltf = Gltf()
    paint = gltf.add("materials", pbrMetallicRoughness={"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0})
    gltf.node(mesh=gltf.mesh((np.array(SQUARE) + 3) * (*size, 0), material=paint))
    gltf.clip("Still", (0, "scale", [0], [(1, 1, 1)]))
    world = load(gltf.save(tmp_path / "panel.glb"))
    seen = red(shot(renderer, world))
    assert max(seen.any(0).mean(), seen.any(1).mean()) > 0.6
    assert not (seen[0].any() or seen[:, 0].any() or seen[:, -1].any())
    assert world.get("model", Model).clip == "Still"
    assert world.has("camera", OrbitControls) and world.has("floor", Mirror)
