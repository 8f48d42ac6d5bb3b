"""Whatever is done to a file, it either loads and can be played, or is refused by name.

TAIN_FUZZ_ROUNDS sets how many damaged copies of each file are tried.
"""

import copy
import os
import random
import re

import numpy as np
import pytest
from models.files import (
    MTL,
    OBJ,
    SQUARE,
    SQUARE_UVS,
    STL,
    arm,
    binary_stl,
    lit_room,
    packed_with_draco,
    packed_with_meshopt,
    ply,
    png,
    radiance,
    widening,
)

from tain import AssetError, LimitError, Model, Texture, Transform, load_model, new_world

pytestmark = [pytest.mark.filterwarnings("ignore::UserWarning"), pytest.mark.filterwarnings("error::RuntimeWarning")]

ROUNDS = int(os.environ.get("TAIN_FUZZ_ROUNDS", "150"))
WORDS = [
    b"",
    b"-1",
    b"0",
    b"7",
    b"1e39",
    b"1e999",
    b"nan",
    b"9" * 25,
    b"/",
    b"\\",
    b"\0",
    b"\xff",
    b"\n",
    b"1.5",
    b"-s",
]
VALUES = [None, -1, 0, 1, 2, 3, 5, 6, 2**31, 10**30, 0.5, 1e38, -1e38, "", "x", True, [], [0], [0, 0, 0], [0] * 4, {}]
VALUES += [5120, 5121, 5126, "VEC4", "SCALAR", "CUBICSPLINE", "STEP", "scale", "data:,", "\0", "\ud800", [1e38] * 3]
MAPS = "map_Kd -s 2 2 -o 1 1 a.png\nmap_d b.png\nbump -bm 2 a.png\nTr 0.5\nPr 0.5\n"


def damaged(data, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        at, to = sorted(rng.randrange(len(data) + 1) for _ in range(2))
        word = rng.choice([*re.finditer(rb"[^\s/]+|$", data)])
        data = rng.choice(
            [
                data[:to],
                data[:at] + data[to:],
                data[:to] + data[at:],
                data[:at] + rng.randbytes(1) + data[at + 1 :],
                data[:at] + rng.randbytes(4) + data[at + 4 :],
                *[data[: word.start()] + rng.choice(WORDS) + data[word.end() :]] * 4,
            ]
        )
    return data


def loads(path):
    try:
        model = load_model(path)
    except (AssetError, LimitError) as error:
        assert str(path) in str(error)
        return False
    assert np.isfinite(model.bounds).all()
    world = new_world()
    clip, camera = dict.fromkeys(model.clips, 1) or None, next(iter(model.cameras), None)
    world.spawn(Model(path, fit=1, clip=clip, lights=True, camera=camera))
    world.step(2)
    assert all(np.isfinite(transform.world_matrix).all() for _, (transform,) in world.query(Transform))
    return True


def rich_gltf():
    gltf = arm()
    moved = {"KHR_texture_transform": {"scale": [2, 2], "rotation": 1, "texCoord": 0}}
    texture = {"index": gltf.texture([[1, 2]], sampler=gltf.add("samplers", wrapS=33071)), "extensions": moved}
    material = gltf.add(
        "materials",
        name="Paint",
        pbrMetallicRoughness={"baseColorTexture": texture, "baseColorFactor": [1, 1, 1, 1], "roughnessFactor": 0.5},
        normalTexture={"index": 0, "scale": 1},
        emissiveFactor=[1, 1, 0],
        alphaMode="MASK",
        alphaCutoff=0.5,
        extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 2}},
    )
    sparse = {
        "count": 1,
        "indices": {"bufferView": gltf.view(bytes(1)), "componentType": 5121},
        "values": {"bufferView": gltf.view(bytes(12)), "byteOffset": 0},
    }
    attributes = {"TEXCOORD_0": gltf.accessor(SQUARE_UVS), "NORMAL": gltf.accessor(SQUARE, sparse=sparse)}
    mesh = gltf.mesh(attributes=attributes, material=material, mode=5, targets=[{"POSITION": attributes["NORMAL"]}])
    copies = {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": attributes["NORMAL"]}}}
    sign = gltf.node(
        mesh=mesh, weights=[0.5], matrix=[1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], extensions=copies
    )
    gltf.json["scene"] = gltf.add("scenes", nodes=[1, 2, sign])
    gltf.clip("Swell", (sign, "scale", [0, 1], np.ones((6, 3)), "CUBICSPLINE"))
    return gltf


def places(tree):
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(value, dict | list):
            yield from places(value)


@pytest.mark.parametrize("name", ["obj", "mtl", "stl", "binary.stl", "ply", "binary.ply", "glb"])
def test_damaged_bytes(tmp_path, name):
    originals = {"obj": OBJ.encode(), "mtl": (MTL + MAPS).encode(), "stl": STL.encode(), "binary.stl": binary_stl()}
    originals |= {"ply": ply("ascii"), "binary.ply": ply("binary_big_endian")}
    originals["glb"] = rich_gltf().save(tmp_path / "whole.glb").read_bytes()
    (tmp_path / "a.png").write_bytes(png([[(128, 128, 255)]]))
    (tmp_path / "b.png").write_bytes(png([[1, 2]]))
    rng, outcomes = random.Random(name), set()
    for number in range(ROUNDS):
        (path := tmp_path / f"{number}.{name}").write_bytes(damaged(originals[name], rng))
        if name == "mtl":
            (path := path.with_suffix(".obj")).write_text(OBJ.replace("things", str(number)))
        outcomes.add(loads(path))
    assert outcomes == {True, False}


@pytest.mark.parametrize("make", [rich_gltf, widening, lit_room, packed_with_draco, packed_with_meshopt])
def test_damaged_gltf_values(tmp_path, make):
    rng, outcomes, whole = random.Random(0), set(), make()
    for number in range(ROUNDS * (4 if make is rich_gltf else 1)):
        gltf = copy.deepcopy(whole)
        for tree, key in rng.sample([*places(gltf.json)], rng.choice([1, 1, 2])):
            tree[key] = copy.deepcopy(rng.choice(VALUES))
        if number % 4 == 0:
            at = rng.randrange(0, len(gltf.blob), 4)
            gltf.blob = gltf.blob[:at] + rng.choice([rng.randbytes(4), b"\xff" * 4, b"\x7f" * 4]) + gltf.blob[at + 4 :]
        outcomes.add(loads(gltf.save(tmp_path / f"{number}.glb")))
    assert outcomes == {True, False}


@pytest.mark.parametrize("original", [radiance(), radiance(False)], ids=["packed", "flat"])
def test_damaged_panoramas(tmp_path, original):
    rng, refused = random.Random(0), 0
    for number in range(ROUNDS):
        (path := tmp_path / f"{number}.hdr").write_bytes(damaged(original, rng))
        try:
            assert np.isfinite(Texture(path).image.value.pixels).all()
        except (AssetError, LimitError) as error:
            assert str(path) in str(error)
            assert "index" not in str(error)  # a fault of ours, not of the file
            refused += 1
    assert 0 < refused < ROUNDS
