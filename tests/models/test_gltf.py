import io
import socket

import numpy as np
import PIL.Image
import pytest
from models.files import QUARTER_TURN, SQUARE, SQUARE_UVS, TRIANGLE, Gltf, area_vectors, arm, png, square, surfaces
from scipy.spatial.transform import Rotation

from tain import AssetError, LimitError, Material, load_model


def only_geometry(gltf, folder):
    (surface,) = surfaces(load_model(gltf.save(folder / "model.glb")))
    return surface.geometry


def material_of(gltf, folder, **entry):
    gltf.node(mesh=gltf.mesh(material=gltf.add("materials", **entry)))
    return Material(**surfaces(load_model(gltf.save(folder / "model.glb")))[0].material)


@pytest.mark.parametrize("name", ["a.glb", "B.GLB", "modèle à moi.gltf"])
def test_counts_each_use_of_a_mesh_in_the_default_scene(tmp_path, name):
    gltf = Gltf()
    mesh = gltf.mesh()
    child = gltf.node(name="Tür", mesh=mesh, translation=[1, 0, 0], scale=[2, 1, 1])
    gltf.add("scenes", nodes=[gltf.node(mesh=mesh, translation=[50, 0, 0])])
    gltf.json["scene"] = gltf.add("scenes", nodes=[gltf.node(mesh=mesh, rotation=QUARTER_TURN, children=[child])])
    model = load_model(gltf.save(tmp_path / name))
    assert (model.triangle_count, model.parts) == (4, ("Tür",))
    assert np.allclose(model.bounds, [(-1, 0, 0), (0, 3, 0)])


def test_any_matrix_is_kept_even_if_it_mirrors_shears_or_flattens(tmp_path):
    random = np.random.default_rng(1)
    points = random.normal(size=(3, 3))
    turns = Rotation.random(6, random_state=1).as_matrix()
    matrices = [*(turns * (1, 2, 3)), *(turns * (1, -2, 3)), *(turns * (1, 0, 3)), *random.normal(size=(6, 3, 3))]
    for number, linear in enumerate([*matrices, np.diag([-1.0, -1, 1]), np.zeros((3, 3))]):
        gltf, matrix = Gltf(), np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = linear, (1, 2, 3)
        gltf.node(mesh=gltf.mesh(points, None), matrix=matrix.T.ravel().tolist())
        moved = points @ linear.T + (1, 2, 3)
        assert np.allclose(
            load_model(gltf.save(tmp_path / f"{number}.glb")).bounds, [moved.min(0), moved.max(0)], atol=1e-5
        )


def test_side_files_are_found_however_their_names_are_spelt(tmp_path):
    gltf = Gltf()
    (tmp_path / "Textures").mkdir()
    (tmp_path / "Textures" / "Red Paint.PNG").write_bytes(png([[(255, 0, 0)]]))
    texture = gltf.add("textures", source=gltf.add("images", uri="textures\\red%20paint.png"))
    paint = gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
    gltf.node(mesh=gltf.mesh(material=paint))
    (tmp_path / "my data.bin").write_bytes(gltf.blob)
    model = load_model(gltf.save(tmp_path / "model.gltf", "my data.bin"))
    assert {file.name.lower() for file in model.files} == {"my data.bin", "red paint.png"}
    assert surfaces(model)[0].material["texture"].image.value.pixels.tolist() == [[[255, 0, 0]]]


def test_a_model_is_read_once_and_again_when_a_side_file_changes(tmp_path):
    gltf = square()
    (tmp_path / "a.bin").write_bytes(gltf.blob)
    path = gltf.save(tmp_path / "a.gltf", "a.bin")
    assert load_model(path) is load_model(path)
    (tmp_path / "a.bin").write_bytes(square(points=np.multiply(SQUARE, 3)).blob + bytes(4))
    assert load_model(path).bounds[1] == (3, 3, 0)


def test_interleaved_and_quantised_attributes(tmp_path):
    gltf = Gltf()
    rows = np.zeros(3, [("position", "i2", 4), ("normal", "i1", 4), ("color", "u1", 4)])
    rows["position"][:, :3], rows["normal"], rows["color"] = np.multiply(TRIANGLE, -300), (0, 0, -128, 0), 51
    shared = {"bufferView": gltf.view(rows.tobytes(), byteStride=16), "count": 3, "type": "VEC3"}
    attributes = {
        "NORMAL": gltf.add("accessors", **shared, byteOffset=8, componentType=5120, normalized=True),
        "COLOR_0": gltf.add("accessors", **shared, byteOffset=12, componentType=5121, normalized=True),
        "TEXCOORD_1": gltf.accessor([(0, 65535)] * 3, "u2", normalized=True),
    }
    gltf.node(mesh=gltf.mesh(gltf.add("accessors", **shared, componentType=5122), None, attributes))
    gltf.json["extensionsRequired"] = ["KHR_mesh_quantization"]
    geometry = only_geometry(gltf, tmp_path)
    assert np.array_equal(geometry.vertices, np.multiply(TRIANGLE, -300))
    assert np.allclose(geometry.normals, (0, 0, -1))
    assert np.allclose(geometry.colors, (0.2, 0.2, 0.2, 1))
    assert np.allclose(geometry.second_uvs, (0, 1))


def test_morph_targets_at_their_default_weights_and_sparse_values(tmp_path):
    gltf = Gltf()
    sparse = {
        "count": 1,
        "indices": {"bufferView": gltf.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.float32([0, 0, 4]).tobytes())},
    }
    target = {"POSITION": gltf.add("accessors", componentType=5126, count=4, type="VEC3", sparse=sparse)}
    mesh = gltf.add("meshes", primitives=[gltf.primitive(targets=[target])], weights=[0.5])
    gltf.node(mesh=mesh)
    gltf.node(mesh=mesh, weights=[1])
    half, whole = surfaces(load_model(gltf.save(tmp_path / "model.glb")))
    assert half.geometry.vertices[:, 2].tolist() == [0, 0, 2, 0]
    assert whole.geometry.vertices[:, 2].tolist() == [0, 0, 4, 0]


@pytest.mark.parametrize(("mode", "indices"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans_face_forward(tmp_path, mode, indices):
    model = load_model(square(mode=mode, indices=indices).save(tmp_path / "model.glb"))
    assert area_vectors(model).tolist() == [[0, 0, 0.5]] * 2


@pytest.mark.filterwarnings("ignore:its points and lines")
def test_points_and_lines_are_left_out(tmp_path):
    gltf = Gltf()
    gltf.node(mesh=gltf.add("meshes", primitives=[gltf.primitive(mode=mode) for mode in range(5)]))
    assert load_model(gltf.save(tmp_path / "some.glb")).triangle_count == 2
    with pytest.warns(UserWarning, match="no triangles"):
        assert load_model(square(mode=0).save(tmp_path / "none.glb")).triangle_count == 0


def test_instanced_copies(tmp_path):
    gltf = Gltf()
    copies = {"attributes": {"TRANSLATION": gltf.accessor([(1, 0, 0), (5, 0, 0), (9, 0, 0)])}}
    gltf.node(mesh=gltf.mesh(), extensions={"EXT_mesh_gpu_instancing": copies})
    model = load_model(gltf.save(tmp_path / "model.glb"))
    assert (model.triangle_count, model.bounds) == (6, ((1, 0, 0), (10, 1, 0)))


def test_a_skin_ignores_its_own_node_and_keeps_the_four_strongest_joints(tmp_path):
    gltf = arm()
    gltf.json["nodes"][2]["translation"] = [100, 0, 0]
    gltf.json["nodes"][0]["translation"] = [0, 2, 0]
    assert load_model(gltf.save(tmp_path / "arm.glb")).bounds == ((-0.5, 0, 0), (0.5, 3, 0))
    more = {"JOINTS_1": gltf.accessor([(1, 9, 9, 9)] * 4, "u1"), "WEIGHTS_1": gltf.accessor([(3, 0, 0, 0)] * 4)}
    gltf.json["meshes"][0]["primitives"][0]["attributes"] |= more
    geometry = only_geometry(gltf, tmp_path)
    assert (geometry.joints[0].tolist(), geometry.weights[0].tolist()) == ([1, 0, 0, 0], [0.75, 0.25, 0, 0])


def test_the_box_that_a_clip_sweeps(tmp_path):
    assert load_model(arm().save(tmp_path / "arm.glb")).bounds_during("Rise") == ((-0.5, 0, 0), (0.5, 6, 0))


def test_every_part_of_a_material(tmp_path):
    gltf = Gltf()
    sampler = gltf.add("samplers", wrapS=33071, wrapT=33648, magFilter=9728)
    color, other = gltf.texture([[(9, 8, 7, 6)]], sampler=sampler), gltf.texture([[1]])
    moved = {"KHR_texture_transform": {"offset": [0.1, 0.2], "scale": [2, 3], "rotation": np.pi / 2}}
    material = material_of(
        gltf,
        tmp_path,
        pbrMetallicRoughness={
            "baseColorFactor": [1, 0.214, 0, 0.5],
            "baseColorTexture": {"index": color, "extensions": moved},
            "metallicRoughnessTexture": {"index": other},
            "roughnessFactor": 0.25,
        },
        normalTexture={"index": other, "scale": 2},
        occlusionTexture={"index": other, "strength": 0.5, "texCoord": 1},
        emissiveTexture={"index": other},
        emissiveFactor=[1, 0, 0],
        extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 5}, "KHR_materials_sheen": {}},
        alphaMode="BLEND",
        doubleSided=True,
    )
    assert material.color == pytest.approx((1, 0.5, 0), abs=1e-3)
    assert (material.opacity, material.alpha, material.double_sided) == (0.5, "blend", True)
    assert (material.roughness, material.metallic, material.normal_strength) == (0.25, 1, 2)
    assert (*material.emissive, material.emissive_strength) == pytest.approx((1, 0, 0, 5))
    assert (material.occlusion_strength, material.occlusion_map.uv_set) == (0.5, 1)
    assert material.normal_map is material.emissive_map is material.metal_rough_map
    assert (material.texture.wrap, material.texture.smooth) == (("clamp", "mirror"), False)
    assert material.texture.uv_matrix == pytest.approx((0, 3, 0.1, -2, 0, 0.2))


def test_alpha_modes_and_material_extensions(tmp_path):
    faint = {"baseColorFactor": [1, 1, 1, 0.5], "metallicFactor": 0}
    opaque = material_of(Gltf(), tmp_path, pbrMetallicRoughness=faint)
    assert (opaque.alpha, opaque.opacity) == ("opaque", 1)
    masked = material_of(Gltf(), tmp_path, pbrMetallicRoughness=faint, alphaMode="MASK", alphaCutoff=0.25)
    assert (masked.alpha, masked.opacity, masked.cutoff) == ("cutout", 1, 0.5)
    clear = {"KHR_materials_transmission": {"transmissionFactor": 1}}
    assert material_of(Gltf(), tmp_path, pbrMetallicRoughness=faint, extensions=clear).opacity < 0.5
    assert material_of(Gltf(), tmp_path, extensions={"KHR_materials_unlit": {}}).unlit
    velvet = {"KHR_materials_sheen": {"sheenColorFactor": [0, 0, 1]}}
    black = {"baseColorFactor": [0, 0, 0, 1]}
    assert material_of(Gltf(), tmp_path, pbrMetallicRoughness=black, extensions=velvet).color[2] > 0.4
    older = {
        "KHR_materials_pbrSpecularGlossiness": {
            "diffuseFactor": [0, 1, 0, 1],
            "specularFactor": [0.04] * 3,
            "glossinessFactor": 0.75,
        }
    }
    glossy = material_of(Gltf(), tmp_path, extensions=older)
    assert (*glossy.color, glossy.roughness, glossy.metallic) == pytest.approx((0, 1, 0, 0.25, 0))


def test_clips_have_distinct_names_and_lengths(tmp_path):
    gltf = square()
    for name, seconds in (("Walk", 1), ("Walk", 2), (None, 0.5)):
        gltf.clip(name, (0, "scale", [0, seconds], [(1, 1, 1)] * 2), (0, "weights", [0], [1]))
    assert load_model(gltf.save(tmp_path / "model.glb")).clips == {"Walk": 1, "Walk 2": 2, "clip 2": 0.5}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda json: json.update(extensionsRequired=["KHR_gaussian_splatting"]), "KHR_gaussian_splatting"),
        (lambda json: json["asset"].update(version="1.0"), "glTF 1.0"),
        (lambda json: json["accessors"][0].update(count=3), "index 3 is past the end of accessor 0"),
        (lambda json: json["accessors"][0].update(count=10**9), "does not fit"),
        (lambda json: json["accessors"][0].update(count="4"), r"accessors\[0\].count should be a whole number"),
        (lambda json: json["bufferViews"][0].update(byteLength=10**9), "past the end of its buffer"),
        (lambda json: json["nodes"][0].update(mesh=-1), "mesh -1"),
        (lambda json: json["nodes"][0].update(scale=[1, float("nan"), 1]), "finite"),
        (lambda json: json.update(scenes=[{"nodes": [0]}], nodes=[{"children": [0]}]), "own ancestor"),
        (lambda json: json.update(nodes=[{"children": [n + 1] * 2} for n in range(99)] + [{}]), "two parents"),
    ],
)
def test_a_broken_model_is_named_with_its_fault(tmp_path, damage, message):
    gltf = square()
    damage(gltf.json)
    with pytest.raises(AssetError, match=f"broken.glb: .*{message}"):
        load_model(gltf.save(tmp_path / "broken.glb"))


def test_missing_cut_off_and_unknown_files(tmp_path):
    whole = square().save(tmp_path / "chair.glb")
    (tmp_path / "half.glb").write_bytes(whole.read_bytes()[:-9])
    (tmp_path / "chair.fbx").touch()
    (tmp_path / "folder.obj").mkdir()
    square().save(tmp_path / "alone.gltf", "gone.bin")
    for name, message in {
        "half.glb": "cut off",
        "chiar.glb": "Did you mean 'chair.glb'",
        "chair.fbx": "export it as .glb",
        "folder.obj": "not a file",
        "alone.gltf": "gone.bin, which is missing",
    }.items():
        with pytest.raises(AssetError, match=f"{name}: .*{message}"):
            load_model(tmp_path / name)


def test_a_broken_or_missing_image_is_named(tmp_path):
    (tmp_path / "bad.png").write_bytes(png(np.eye(64) * 255)[:60])
    for name in ("bad.png", "gone.png"):
        gltf = Gltf()
        texture = gltf.add("textures", source=gltf.add("images", uri=name))
        with pytest.raises(AssetError, match=f"model.glb: .*{name}"):
            material_of(gltf, tmp_path, emissiveTexture={"index": texture})


def test_a_model_reaches_neither_the_network_nor_an_absolute_path(tmp_path):
    gltf = square()
    with socket.create_server(("127.0.0.1", 0)) as server:
        with pytest.raises(AssetError, match="never use the network"):
            load_model(gltf.save(tmp_path / "a.gltf", f"http://127.0.0.1:{server.getsockname()[1]}/a.bin"))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    (tmp_path / "elsewhere").mkdir()
    (elsewhere := tmp_path / "elsewhere" / "a.bin").write_bytes(gltf.blob)
    for number, uri in enumerate([str(elsewhere), elsewhere.as_uri()]):
        with pytest.raises(AssetError, match="missing"):
            load_model(gltf.save(tmp_path / f"{number}.gltf", uri))


def zeros(gltf):
    gltf.node(mesh=gltf.mesh(gltf.add("accessors", componentType=5126, count=3 * 10**8, type="VEC3"), None))


def overlapping(gltf):
    primitive = gltf.primitive(np.zeros((30_000, 3)), None, attributes={"TEXCOORD_0": gltf.accessor(SQUARE_UVS * 7500)})
    aliases = [gltf.add("accessors", **gltf.json["accessors"][1]) for _ in range(2000)]
    primitives = [{"attributes": primitive["attributes"] | {"POSITION": alias}} for alias in aliases]
    gltf.node(mesh=gltf.add("meshes", primitives=primitives))


def deep(gltf):
    gltf.json["nodes"] = [{"children": [n + 1]} for n in range(5000)] + [{}]


def crowded(gltf):
    mesh = gltf.add("meshes", primitives=[gltf.primitive()] * 200)
    gltf.json["nodes"] = [{"mesh": mesh}] * 1000


def repeated(gltf):
    gltf.json["nodes"] = [{"mesh": gltf.mesh(indices=[0, 1, 2] * 20_000)}] * 3000


@pytest.mark.parametrize(
    ("build", "limit"),
    [(zeros, "each byte"), (overlapping, "each byte"), (deep, "levels"), (crowded, "parts"), (repeated, "triangles")],
)
def test_a_small_file_cannot_ask_for_much(tmp_path, build, limit):
    gltf = Gltf()
    build(gltf)
    with pytest.raises(LimitError, match=f"greedy.glb: .*{limit}"):
        load_model(gltf.save(tmp_path / "greedy.glb"))


def test_images_are_counted_before_any_is_decoded(tmp_path):
    gltf = square()
    for number in range(12):
        gltf.add("images", bufferView=gltf.view(b"P5 %d 8192 255\n" % (16384 - number)))
    with pytest.raises(LimitError, match="all of a model's images"):
        load_model(gltf.save(tmp_path / "greedy.glb"))


def test_deeply_nested_json_is_refused(tmp_path):
    (tmp_path / "deep.gltf").write_text("[" * 200_000)
    with pytest.raises(AssetError, match="not a glTF file"):
        load_model(tmp_path / "deep.gltf")


def test_every_set_of_joints_pulls(tmp_path):
    gltf = Gltf()
    bones = [gltf.node(translation=[n, 0, 0]) for n in range(16)]
    pulls = {}
    for n in range(4):
        pulls[f"JOINTS_{n}"] = gltf.accessor([range(4 * n, 4 * n + 4)] * 4, "u1")
        pulls[f"WEIGHTS_{n}"] = gltf.accessor([[1 / 16] * 4] * 4)
    gltf.node(mesh=gltf.mesh(attributes=pulls), skin=gltf.add("skins", joints=bones))
    assert load_model(gltf.save(tmp_path / "a.glb")).bounds[0].x == pytest.approx(7.5)


def test_specular_colour_makes_metal(tmp_path):
    gold = {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.77, 0.34], "glossinessFactor": 0.4}
    material = material_of(Gltf(), tmp_path, extensions={"KHR_materials_pbrSpecularGlossiness": gold})
    assert (*material.color.linear, material.metallic, material.roughness) == pytest.approx((1, 0.77, 0.34, 1, 0.6))


def test_specular_maps_are_converted_pixel_by_pixel(tmp_path):
    gltf = Gltf()
    maps = {
        "diffuseTexture": {"index": gltf.texture([[(0, 0, 0)] * 2 + [(0, 0, 200)] * 2])},
        "specularGlossinessTexture": {"index": gltf.texture([[(255, 200, 100, 204), (56, 56, 56, 51)]])},
    }
    material = material_of(gltf, tmp_path, extensions={"KHR_materials_pbrSpecularGlossiness": maps})
    assert (material.color, material.metallic, material.roughness) == (pytest.approx((1, 1, 1)), 1, 1)
    assert material.texture.image.value.pixels[0, ::2, :3].tolist() == [[255, 200, 100], [0, 0, 200]]
    assert material.metal_rough_map.image.value.pixels[0, ::2, 1:].tolist() == [[51, 255], [204, 0]]


def test_exif_does_not_turn_a_models_texture(tmp_path):
    file, exif, gltf = io.BytesIO(), PIL.Image.Exif(), Gltf()
    exif[0x112] = 6
    PIL.Image.new("RGB", (16, 8)).save(file, "JPEG", exif=exif)
    texture = gltf.add("textures", source=gltf.add("images", bufferView=gltf.view(file.getvalue())))
    material = material_of(gltf, tmp_path, pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
    assert material.texture.image.value.pixels.shape == (8, 16, 3)


def test_lines_beside_triangles_get_a_warning(tmp_path):
    gltf = square()
    gltf.node(mesh=gltf.mesh(mode=1))
    with pytest.warns(UserWarning, match="its points and lines are not drawn"):
        assert load_model(gltf.save(tmp_path / "a.glb")).triangle_count == 2
