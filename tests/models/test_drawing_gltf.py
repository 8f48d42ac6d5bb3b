"""What glTF can say of a surface, drawn and held against a plainer model that should look the same."""

import numpy as np
import pytest
from models.files import SQUARE, SQUARE_UVS, Gltf, square, widening

from tain import (
    Camera,
    DirectionalLight,
    Environment,
    Material,
    Mesh,
    Mirror,
    Model,
    Morph,
    Reflective,
    Renderer,
    Shader,
    Transform,
    new_world,
)

CENTRED = np.subtract(SQUARE, (0.5, 0.5, 0)) * 2
MATTE, UNLIT = {"metallicFactor": 0}, {"KHR_materials_unlit": {}}
FACING = [(0, 0, 1)] * 4


@pytest.fixture(scope="module")
def renderer():
    with Renderer(size=(64, 64)) as renderer:
        yield renderer


@pytest.fixture
def head_on(renderer, tmp_path):
    def draw(gltf, *components, sun=(0, 0, -1), weights=None, background="black"):
        world = new_world()
        world.spawn(Camera(ortho_height=4), Transform((0, 0, 5)))
        world.spawn(DirectionalLight(sun, shadows=False), Environment(background, ambient=0))
        world.spawn(Model(gltf.save(tmp_path / f"{len([*tmp_path.iterdir()])}.glb")), *components)
        if weights:
            world.single(Morph).weights = weights
        return shot(renderer, world)

    return draw


def shot(renderer, world):
    renderer.draw(world)
    return renderer.read()[..., :3].astype(int)


def alike(one, other):
    return one.any() and (np.abs(one - other).max(2) > 3).sum() <= 4


def quad(attributes, material=None, targets=(), gltf=None, **node):
    gltf = gltf or Gltf()
    given = {name: gltf.accessor(rows) for name, rows in {"POSITION": CENTRED, **attributes}.items()}
    targets = [{name: gltf.accessor(rows) for name, rows in target.items()} for target in targets]
    material = gltf.add("materials", **(material or {"pbrMetallicRoughness": MATTE}))
    gltf.node(mesh=gltf.mesh(given["POSITION"], attributes=given, targets=targets, material=material), **node)
    return gltf


def test_a_morph_is_drawn_shadowed_and_reflected_as_it_plays(renderer, tmp_path):
    def room(model):
        world = new_world()
        world.spawn(Camera(), Transform((2, 4, 7), look_at=(0, 1, 0)))
        world.spawn(DirectionalLight((0, -1, 1)))
        world.spawn(Mesh.plane(9, 9), Material("white"))
        world.spawn(Mesh.quad(8, 4), Transform((0, 2, -2)), Mirror())
        world.spawn(Mesh.sphere(0.8), Transform((2.5, 0.8, 1)), Reflective())
        world.spawn(model, Transform((0, 1.5, 0)))
        return world

    played = room(Model(widening().save(tmp_path / "played.glb"), clip="Widen", loop=False))
    before = shot(renderer, played)
    played.run(2.5)
    after = shot(renderer, played)
    wide = square(points=CENTRED * (1.5, 0.5, 1), material=0)
    wide.json["materials"] = widening().json["materials"]
    assert alike(after, shot(renderer, room(Model(wide.save(tmp_path / "wide.glb")))))
    assert not alike(before, after)


def test_copies_have_their_own_weights_in_one_draw_call(renderer, tmp_path):
    path, world = widening().save(tmp_path / "a.glb"), new_world()
    world.spawn(Camera(ortho_height=4), Transform((0, 0, 5)), Environment("black"))
    for weight, y in [(0, 1.25), (1, 0), (0.5, -1.25), *[(0.25, 9)] * 70]:
        model = Model(path)
        world.spawn(model, Transform((0, y, 0)))
        world.get(model.part("Face"), Morph).set("Wide", weight)
    assert (shot(renderer, world)[[12, 32, 52], :, 0] > 128).sum(1).tolist() == [16, 48, 32]
    assert renderer.stats.draw_calls <= 3


@pytest.mark.parametrize("skinned", [False, True])
def test_a_morph_into_view_is_not_culled(head_on, skinned):
    gltf, pulls = Gltf(), {"JOINTS_0": np.zeros((4, 4)), "WEIGHTS_0": [(1, 0, 0, 0)] * 4}
    skin = {"skin": gltf.add("skins", joints=[gltf.node(scale=[2, 2, 2])])} if skinned else {"scale": [2, 2, 2]}
    targets = [{"POSITION": np.zeros((4, 3))}] * 60 + [{"POSITION": [(50, 0, 0)] * 4}]
    far = quad({"POSITION": CENTRED / 2 + (50, 0, 0), **pulls}, None, targets, gltf, **skin)
    assert alike(head_on(far, weights=[0] * 60 + [-1]), head_on(quad({})))


@pytest.mark.parametrize(
    ("name", "start", "change"),
    [
        ("POSITION", CENTRED, CENTRED[:, [2, 2, 0]]),  # it has no normals, so its shading must follow its slope
        ("NORMAL", FACING, [(1, 0, 0)] * 4),
        ("COLOR_0", [(1, 0, 0)] * 4, [(-1, 1, 0)] * 4),
        ("TEXCOORD_0", SQUARE_UVS, [(0.5, 0)] * 4),
    ],
)
def test_each_attribute_morphs(head_on, name, start, change):
    def made(rows, *targets):
        gltf = Gltf()
        paint = {"baseColorTexture": {"index": gltf.texture([[255, 90]])}, **MATTE}
        return quad({"TEXCOORD_0": SQUARE_UVS, name: rows}, {"pbrMetallicRoughness": paint}, targets, gltf)

    morphed = head_on(made(start, {name: change}), weights=[1])
    assert alike(morphed, head_on(made(np.add(start, change)))) and not alike(morphed, head_on(made(start)))


def test_twelve_joints_pull_one_vertex(head_on):
    gltf, pulls = Gltf(), {}
    bones = [gltf.node(translation=[n / 11 * 2, 0, 0]) for n in range(12)]
    for n in range(3):
        pulls |= {f"JOINTS_{n}": [range(4 * n, 4 * n + 4)] * 4, f"WEIGHTS_{n}": np.full((4, 4), 1 / 12)}
    pulled = quad(pulls, gltf=gltf, skin=gltf.add("skins", joints=bones))
    assert alike(head_on(pulled), head_on(quad({}, translation=[1, 0, 0])))


@pytest.mark.parametrize(
    ("lean", "tangent", "scale", "toward"),
    [
        ((218, 128), (0, 1, 0, 1), 1, (0, 1)),
        ((128, 218), (0, 1, 0, 1), 1, (-1, 0)),
        ((128, 218), (0, 1, 0, -1), 1, (1, 0)),
        ((128, 218), (0, 1, 0, 1), (-1, 1, 1), (1, 0)),
        ((218, 128), (0, 0, 0, 1), 1, (1, 0)),
    ],
)
def test_a_normal_map_leans_along_the_files_tangents(head_on, lean, tangent, scale, toward):
    gltf = Gltf()
    material = {"pbrMetallicRoughness": MATTE, "normalTexture": {"index": gltf.texture([[(*lean, 218)]])}}
    quad({"NORMAL": FACING, "TEXCOORD_0": SQUARE_UVS, "TANGENT": [tangent] * 4}, material, gltf=gltf)
    lit, dark = (
        head_on(gltf, Transform(scale=scale), sun=(*np.multiply(toward, side), -1))[32, 32, 0] for side in (-1, 1)
    )
    assert lit > 245 and dark < 30


def test_each_map_lies_on_its_own_set_of_coordinates(head_on):
    def made(sets):
        gltf, stripes = Gltf(), np.array([[(255, 255, 255), (110, 110, 110)]])
        tints = [stripes | np.array(kept) for kept in ((0, 255, 255), (255, 0, 255), (255, 255, 0), (0, 0, 0))]
        maps = [{"index": gltf.texture(tint), "texCoord": number} for tint, number in zip(tints, sets, strict=True)]
        material = {
            "pbrMetallicRoughness": {"baseColorTexture": maps[0], "metallicRoughnessTexture": maps[2], **MATTE},
            "emissiveTexture": maps[1],
            "emissiveFactor": [0, 0.5, 0],
            "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": maps[3]}},
        }
        layouts = dict(zip(sets, (np.roll(SQUARE_UVS, turn, 0) for turn in range(4)), strict=True))
        uvs = {f"TEXCOORD_{n}": layouts.get(n, np.zeros((4, 2))) for n in range(max(sets) + 1)}
        return head_on(quad(uvs, material, gltf=gltf), sun=(0, 1, -0.5))

    picture = made([7, 2, 5, 4])
    assert alike(picture, made([0, 1, 2, 3]))
    (top_left, top_right), (bottom_left, bottom_right) = picture[24:41:16, 24:41:16]
    assert top_left[0] > top_right[0] + 20 and bottom_left[0] > bottom_right[0] + 20  # the colour runs across
    assert top_left[1] != bottom_left[1]


def test_a_transmission_map_makes_only_its_red_parts_clear(head_on):
    gltf = Gltf()
    halves = gltf.texture([[(255, 0, 0), (0, 255, 255)]], sampler=gltf.add("samplers", magFilter=9728))
    clear = {"transmissionFactor": 1, "transmissionTexture": {"index": halves}}
    black = {"baseColorFactor": [0, 0, 0, 1], **MATTE}
    material = {"pbrMetallicRoughness": black, "extensions": {"KHR_materials_transmission": clear, **UNLIT}}
    picture = head_on(quad({"TEXCOORD_0": SQUARE_UVS}, material, gltf=gltf), background="white")
    assert picture[32, [24, 40], 0] == pytest.approx((231, 0), abs=1)  # four fifths of the light, and none


def test_a_mirror_with_five_sets_of_coordinates_tangents_colours_and_a_shader(renderer, tmp_path):
    def made(sets):
        gltf = Gltf()
        paints = ([(255, 200, 0), (0, 90, 255)], [(0, 255, 0), (0, 90, 0)], [(200, 128, 220)] * 2, [255, 60])
        maps = [
            {"index": gltf.texture([paint]), "texCoord": number} for paint, number in zip(paints, sets, strict=True)
        ]
        material = {"pbrMetallicRoughness": {"baseColorTexture": maps[0], "metallicRoughnessTexture": maps[1], **MATTE}}
        material |= {"normalTexture": maps[2], "occlusionTexture": maps[3]}
        rows = {"NORMAL": FACING, "TANGENT": [(1, 0, 0, 1)] * 4, "COLOR_0": [(1, 0.5, 1)] * 4}
        return quad(rows | {f"TEXCOORD_{n}": SQUARE_UVS for n in range(5)}, material, gltf=gltf)

    def shaded(gltf):
        world = new_world()
        world.spawn(Camera(ortho_height=4), Transform((0, 0, 5)), DirectionalLight((0, 0, -1)), Environment("gray"))
        world.spawn(Model(gltf.save(tmp_path / f"{len([*tmp_path.iterdir()])}.glb")), Mirror(0.4, tint="red"))
        world.single(Material).shader = Shader(tmp_path / "dim.glsl")
        return shot(renderer, world)

    (tmp_path / "dim.glsl").write_text("void surface(inout Surface s) { s.color *= 1.0 + 0.5 * s.local_position.y; }")
    assert alike(shaded(made([1, 2, 3, 4])), shaded(made([0, 0, 0, 0])))
