import numpy as np
import pytest
from models.files import MTL, OBJ, PLY_FACES, STL, area_vectors, binary_stl, ply, png, surfaces

from tain import AssetError, LimitError, Material, Model, load_model, new_world

CORNERS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


@pytest.fixture
def load(tmp_path):
    def load(name, content, **side_files):
        for file, data in {name: content, **{key.replace("_", "."): data for key, data in side_files.items()}}.items():
            (tmp_path / file).write_bytes(data.encode() if isinstance(data, str) else data)
        return load_model(tmp_path / name)

    return load


def material_of(load, statements, **images):
    model = load("a.obj", f"mtllib a.mtl\nusemtl m\n{CORNERS}f 1 2 3", a_mtl=statements, **images)
    return Material(**surfaces(model)[0].material)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\t" + text.replace("\n", " \n\n\t").replace("v ", "v\t  "),
        lambda text: text.replace(" 2/2/1", " \\\n 2/2/1").replace("-1.5\n", "-15e-1 # far\n").rstrip(),
        lambda text: text.replace("two objects", "deux pièces").encode("latin-1"),
    ],
)
def test_an_obj_as_people_save_it(load, save):
    model = load("things.OBJ", save(OBJ), things_mtl=save(MTL))
    assert model.parts == ("Floor", "Sign", "Red paint", "Glass")
    assert (model.triangle_count, model.bounds) == (3, ((0, 0, -1.5), (2.5, 2.25, 0)))
    floor, sign = surfaces(model)
    assert floor.geometry.uvs.tolist() == [[0, 1], [1, 1], [1, 0], [0, 0]]
    assert np.allclose(floor.geometry.normals, (0, 1, 0))
    paint, glass = Material(**floor.material), Material(**sign.material)
    assert (*paint.color, paint.roughness) == pytest.approx((1, 0.5, 0, 0.5))
    assert (glass.opacity, *glass.emissive, glass.emissive_strength) == pytest.approx((0.25, 0, 1, 0, 2))


def test_negative_indices_count_back_from_their_own_line(load):
    model = load("a.obj", f"{CORNERS}f -3 -2 -1\nv 0 0 5\nv 2 0 5\nv 0 2 5\nf -3// -2/ -1\nv 99 99 99\nl 1 7")
    assert area_vectors(model)[:, 2].tolist() == [0.5, 2]
    assert model.bounds[1] == (2, 2, 5)


def test_concave_polygons_cover_just_their_own_area(load):
    random = np.random.default_rng(2)
    for size in [4] * 20 + [*range(5, 40)]:
        angles = (np.arange(size) + random.uniform(0, 0.9, size)) * 2 * np.pi / size
        x, y = random.uniform(0.1, 1, size) * [np.cos(angles), np.sin(angles)]
        axes = np.linalg.qr(random.normal(size=(3, 3)))[0][:2]
        vertices = "".join(f"v {a} {b} {c}\n" for a, b, c in np.stack([x, y], 1) @ axes)
        model = load(f"{random.integers(10**9)}.obj", vertices + "f " + " ".join(map(str, range(1, size + 1))))
        areas = area_vectors(model) @ np.cross(*axes)
        assert len(areas) == size - 2
        assert np.abs(areas).sum() == pytest.approx((x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2, rel=1e-4)
        assert areas.min() > -1e-6


def test_a_polygon_with_a_hole_keeps_it(load):
    points = [(0, 0), (3, 0), (3, 3), (0, 3), (1, 1), (1, 2), (2, 2), (2, 1)]
    model = load("ring.obj", "".join(f"v {x} {y} 0\n" for x, y in points) + "f 1 2 3 4 1 5 6 7 8 5")
    assert (model.triangle_count, np.abs(area_vectors(model)).sum()) == (8, 8)


def test_smoothing_groups_stand_in_for_normals(load):
    fold = CORNERS + "v 0 0 1\n{}\nf 1 2 3\n{}\nf 1 3 4"
    assert surfaces(load("flat.obj", fold.format("s off", "")))[0].geometry.normals is None
    smooth = surfaces(load("smooth.obj", fold.format("s 1", "")))[0].geometry
    assert np.allclose(smooth.normals[0], (0.5**0.5, 0, 0.5**0.5))
    creased = surfaces(load("creased.obj", fold.format("s 1", "s 2")))[0].geometry
    assert np.allclose(creased.normals[creased.triangles], [[(0, 0, 1)], [(1, 0, 0)]])


def test_colours_on_vertices(load):
    model = load("a.obj", "v 0 0 0 1 0.5 0\nv 1 0 0 0 0 1\nv 0 1 0 1.0\nf 1 2 3")
    assert np.allclose(surfaces(model)[0].geometry.colors, [(1, 0.214, 0, 1), (0, 0, 1, 1), (1, 1, 1, 1)], atol=1e-3)


def test_texture_maps_with_options_and_paths_from_another_machine(load):
    material = material_of(
        load,
        "newmtl m\nKd 0 0 0\nTr 1\nmap_Kd -s 2 3 1 -clamp on C:\\Art\\My Wood.PNG\nmap_d .\\mask.png\n"
        "map_Bump -bm 0.5 normal.png\nmap_Ke mask.png",
        **{"my wood_png": png([[(1, 2, 3)] * 2]), "mask_png": png([[9]]), "normal_png": png([[(128, 128, 255)]])},
    )
    assert material.texture.image.value.pixels.tolist() == [[[1, 2, 3, 9]] * 2]
    assert (material.texture.repeat, material.texture.wrap) == ((2, 3), ("clamp", "clamp"))
    assert (*material.color, *material.emissive, material.opacity) == pytest.approx([1] * 7)
    assert material.normal_map and material.normal_strength == 0.5


def test_a_height_map_is_not_taken_for_normals(load):
    assert material_of(load, "newmtl m\nbump grey.png", grey_png=png([[(90, 90, 90)]])).normal_map is None


def test_blenders_colours_are_linear(load):
    material = material_of(load, "# Blender 4.2.0 MTL File: 'None'\nnewmtl m\nKd 0.214 0.214 0.214")
    assert material.color == pytest.approx((0.5, 0.5, 0.5), abs=1e-3)


def test_missing_materials_warn_and_are_found_when_they_arrive(load, tmp_path):
    with pytest.warns(UserWarning, match="things.mtl, are missing"):
        assert load("a.obj", OBJ).triangle_count == 3
    (tmp_path / "things.mtl").write_text(MTL + "map_Kd gone.png")
    with pytest.warns(UserWarning, match="gone.png is missing"):
        assert surfaces(load_model(tmp_path / "a.obj"))[1].material["opacity"] == 0.25


def test_a_material_that_is_not_defined_warns(load):
    with pytest.warns(UserWarning, match=r"'Red paint' is not in things\.mtl"):
        load("a.obj", OBJ, things_mtl=MTL.replace("Red", "Blue"))


def test_a_renamed_obj_finds_the_materials_of_its_own_name(load):
    assert surfaces(load("b.obj", OBJ, b_mtl=MTL))[1].material["opacity"] == 0.25


@pytest.mark.parametrize(
    "content", [STL, STL.upper().replace("\n", "\r\n"), binary_stl(), binary_stl(b"x" * 80) + b"\0\0"], ids=range(4)
)
def test_stl(load, content):
    model = load("wedge.STL", content)
    assert (area_vectors(model).tolist(), model.parts) == ([[0, 0, 1.5]], ("wedge",))


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian", "binary_big_endian"])
@pytest.mark.parametrize(("faces", "area"), [(PLY_FACES, 3.5), (PLY_FACES[::-1], 3.5), (PLY_FACES[:1] * 3, 3)])
def test_ply(load, form, faces, area):
    model = load("a.ply", ply(form, faces))
    assert np.abs(area_vectors(model)).sum() == area_vectors(model)[:, 2].sum() == area
    assert np.allclose(surfaces(model)[0].geometry.colors, (1, 0.216, 0, 1), atol=1e-3)


def test_a_ply_with_a_texture_and_colours_on_its_faces(load):
    text = (
        "ply\nformat ascii 1.0\ncomment TextureFile skin.png\nelement vertex 3\nproperty float x\nproperty float y\n"
        "property float z\nelement face 1\nproperty list uchar int vertex_index\nproperty list uchar float texcoord\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n"
        "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 1 0 0 1 0 255 0\n"
    )
    (surface,) = surfaces(load("a.ply", text.replace("\n", "\r\n"), skin_png=png([[7]])))
    assert surface.geometry.uvs.tolist() == [[0, 1], [1, 1], [0, 0]]
    assert np.allclose(surface.geometry.colors, (0, 1, 0, 1))
    assert surface.material["texture"].image.value.pixels.item() == 7


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.obj", "", "no faces"),
        ("b.obj", CORNERS + "f 1 2 4", "line 4: a face uses vertex 4"),
        ("c.obj", CORNERS + "f 0 1 2", "line 4: a face uses vertex 0"),
        ("d.obj", CORNERS + "f 1 2 x", "line 4: .*'x'"),
        ("e.obj", "v 0,5 0 0", "line 1: .*0,5"),
        ("f.obj", CORNERS.replace("1", "nan") + "f 1 2 3", "NaN"),
        ("a.stl", binary_stl()[:-1], "cut off"),
        ("b.stl", STL[:-20], "cut off"),
        ("c.stl", STL.replace("1.5", "1,5"), "line 5"),
        ("a.ply", ply("binary_little_endian")[:-1], "cut off"),
        ("b.ply", ply("ascii").replace(b"vertex 6", b"vertex 99999999999999"), "cut off"),
        ("c.ply", ply("ascii", [(0, 1, 6)]), "vertex 6"),
        ("d.ply", ply("ascii", []), "no faces"),
    ],
    ids=lambda value: value if len(value) == 5 else "",
)
def test_a_broken_file_is_named_with_its_fault(load, name, content, message):
    with pytest.raises(AssetError, match=f"{name}: .*{message}"):
        load(name, content)


def test_a_bad_material_is_named_by_file_and_line(load):
    with pytest.raises(AssetError, match=r"a\.mtl, line 2"):
        material_of(load, "newmtl m\nKd 0,5 0,5 0,5")


def test_endless_polygons_and_lists_of_files_are_refused(load):
    with pytest.raises(LimitError, match="files that a model names"):
        load("b.obj", CORNERS + "f 1 2 3\nmtllib " + " ".join(map(str, range(5000))))
    with pytest.raises(LimitError, match="corners in one polygon"):
        load("a.obj", CORNERS + "f" + " 1 2 3" * 10_000)


@pytest.mark.filterwarnings("error")
def test_a_side_file_is_found_however_its_accents_are_stored(tmp_path):
    (tmp_path / "cafe\u0301.mtl").write_text("newmtl red\nKd 1 0 0\n")
    text = "mtllib caf\u00e9.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    (tmp_path / "a.obj").write_text(text, encoding="utf-8")
    world = new_world()
    world.spawn(Model(tmp_path / "a.obj"))
    assert world.single(Material).color == pytest.approx((1, 0, 0))
