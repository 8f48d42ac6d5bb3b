import subprocess
import sys

import numpy as np
import pytest
from models.files import SQUARE, Gltf, area_vectors, ktx2, packed_with_draco, packed_with_meshopt, square, surfaces

from tain import AssetError, LimitError, Texture, load_model

RED, GLASS = (255, 0, 0, 255), (10, 200, 30, 128)


def test_draco_gives_each_vertex_its_attributes(tmp_path):
    points = np.array(SQUARE, "f4")
    colors = (points * 255).astype("u1")
    gltf = packed_with_draco(TEXCOORD_0=points[:, :2] / 2, COLOR_0=colors)
    model = load_model(gltf.save(tmp_path / "a.glb"))
    geometry = surfaces(model)[0].geometry
    assert np.allclose(area_vectors(model), (0, 0, 0.5), atol=1e-3) and model.triangle_count == 2
    assert np.allclose(geometry.uvs, geometry.vertices[:, :2] / 2, atol=1e-3)
    assert np.allclose(geometry.colors[:, :3], geometry.vertices, atol=1e-3)


def test_a_mesh_that_packs_very_well_is_within_the_limits(tmp_path):
    side = 500
    points = np.dstack([*np.mgrid[:side, :side], np.zeros((side, side))]).reshape(-1, 3)
    first = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    gltf = packed_with_draco(points, first + np.array([0, side, 1, 1, side, side + 1]))
    assert load_model(gltf.save(tmp_path / "a.glb")).triangle_count == 2 * (side - 1) ** 2


@pytest.mark.parametrize("name", ["EXT_meshopt_compression", "KHR_meshopt_compression"])
def test_meshopt_with_a_filter_and_no_fallback(tmp_path, name):
    model = load_model(packed_with_meshopt(name).save(tmp_path / "a.glb"))
    assert np.allclose(area_vectors(model), [(0, 0, 2)] * 2) and model.bounds == ((0, 0, 0), (2, 2, 0))


def test_meshopt_that_would_unpack_to_gigabytes_is_refused(tmp_path):
    gltf = packed_with_meshopt()
    gltf.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 10**9
    with pytest.raises(LimitError, match="unpacked"):
        load_model(gltf.save(tmp_path / "a.glb"))


def test_packed_data_that_is_cut_off_is_refused(tmp_path):
    draco, meshopt = packed_with_draco(), packed_with_meshopt()
    draco.json["bufferViews"][0]["byteLength"] -= 20
    meshopt.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["byteLength"] -= 20
    for name, gltf in (("Draco", draco), ("meshopt", meshopt)):
        with pytest.raises(AssetError, match=f"{name} .* cut off"):
            load_model(gltf.save(tmp_path / f"{name}.glb"))


def test_ktx2_in_a_model_and_by_itself(tmp_path):
    gltf, data = Gltf(), ktx2([RED, GLASS])
    image = gltf.add("images", bufferView=gltf.view(data), mimeType="image/ktx2")
    texture = gltf.add("textures", extensions={"KHR_texture_basisu": {"source": image}})
    material = gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
    gltf.node(mesh=gltf.mesh(material=material))
    gltf.json["extensionsRequired"] = ["KHR_texture_basisu"]
    (tmp_path / "a.ktx2").write_bytes(data)
    in_model = surfaces(load_model(gltf.save(tmp_path / "a.glb")))[0].material["texture"]
    for each in (in_model, Texture(tmp_path / "a.ktx2")):
        assert np.array_equal(each.image.value.pixels, [[RED] * 4 + [GLASS] * 4] * 4)
    for length in (16, 90, len(data) - 1):
        (tmp_path / f"{length}.ktx2").write_bytes(data[:length])
        with pytest.raises(AssetError, match=f"{length}.ktx2"):
            Texture(tmp_path / f"{length}.ktx2")


def test_a_plain_model_imports_none_of_the_libraries(tmp_path):
    path = square().save(tmp_path / "a.glb")
    code = "import sys, tain; tain.load_model(sys.argv[1]); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code, path], text=True).split()
    assert "pygltflib" in imported and {"DracoPy", "meshopt", "opengl_basisu"}.isdisjoint(imported)
