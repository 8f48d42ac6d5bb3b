import pytest
from models.files import MTL, OBJ, STL, binary_stl, ply, square

from tain import AssetError, load_model

CORNERS = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\n"
FIRST = CORNERS + "f 1/1/1 2/1/1 3/1/1\n"


def written(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize("name", ["glb", "gltf", "stl", "binary.stl", "ply", "binary.ply"])
def test_a_format_that_marks_its_end_is_refused_at_every_length(tmp_path, name):
    wholes = {"stl": STL.encode()[: -len(" wedge\n")], "binary.stl": binary_stl()}
    wholes |= {"ply": ply("ascii").strip(), "binary.ply": ply("binary_little_endian")}
    whole = wholes.get(name) or square().save(tmp_path / f"whole.{name}").read_bytes()
    assert load_model(written(tmp_path, f"all.{name}", whole)).triangle_count
    for length in range(len(whole)):
        with pytest.raises(AssetError):
            load_model(written(tmp_path, f"{length}.{name}", whole[:length]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(("a.obj", FIRST + end) for end in ("f", "f 1/1/1 3/1/1", "f 1/1/1 3/1/1 4", "f 1/1/1 3/1/1 4/1/")),
        *(("a.obj", FIRST + end) for end in ("o Next\nv 1 2 3", "v 1 2 3\nvt 0 1\n", "\0" * 64)),
        ("a.obj", "# Vertices: 4\n# Faces: 2\n" + FIRST),
        ("a.stl", STL + "solid second\nfacet normal 0 0 1\n"),
        ("a.stl", binary_stl()[:80] + bytes(4) + binary_stl()[84:] + bytes(20)),
    ],
)
def test_signs_of_a_cut(tmp_path, name, content):
    with pytest.raises(AssetError, match="cut off"):
        load_model(written(tmp_path, name, content))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", [FIRST.strip(), FIRST + "# the end", "f 1 2 3\n" + CORNERS, FIRST + "v 2 2 2\nl 1 5"])
def test_a_whole_obj_need_not_end_in_a_line_break_or_a_face(tmp_path, text):
    assert load_model(written(tmp_path, "a.obj", text)).triangle_count == 1


def test_loose_vertices_at_the_end_get_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="may be cut off"):
        load_model(written(tmp_path, "a.obj", FIRST + "v 1 2 3\n"))


def test_side_files(tmp_path):
    written(tmp_path, "things.mtl", MTL[: -len(" 0\n")])
    with pytest.raises(AssetError, match=r"things\.mtl is cut off"):
        load_model(written(tmp_path, "a.obj", OBJ))
    gltf = square()
    gltf.view(bytes(64))
    written(tmp_path, "a.bin", gltf.blob[:-32])
    with pytest.raises(AssetError, match=r"a\.bin is cut off"):
        load_model(gltf.save(tmp_path / "a.gltf", "a.bin"))
