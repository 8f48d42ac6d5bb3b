"""Terrain, the colours of vertices, and the ranges of noise."""

import gc

import numpy as np
import pytest
from live.editing import wait_for
from PIL import Image

from tain import (
    AssetError,
    Body,
    Character,
    Collider,
    LimitError,
    LiveLevel,
    Mesh,
    Texture,
    Transform,
    find_path,
    load,
    load_game,
    new_world,
    patterns,
    raycast,
    save_game,
)

RAMP = np.linspace(0, 1, 12).reshape(3, 4) ** 2


def hills(points=33):
    return Mesh.terrain(0.6 * patterns.noise(points, 1.5, 0, seed=1), 32)


def test_columns_run_along_x_and_rows_along_z():
    mesh = Mesh.terrain([[0, 1, 2], [10, 11, 12]], (4, 6))
    assert mesh.vertices.tolist() == [[-2, 0, -3], [0, 1, -3], [2, 2, -3], [-2, 10, 3], [0, 11, 3], [2, 12, 3]]
    assert mesh.uvs[[0, 2, 5]].tolist() == [[0, 0], [1, 0], [1, 1]]
    corners = mesh.vertices[mesh.triangles]
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    assert len(faces) == 4 and faces[0, 1] > 0
    assert np.allclose(faces / np.linalg.norm(faces, axis=1, keepdims=True), mesh.normals[:, None], atol=1e-6)
    assert Mesh.terrain(RAMP, 2, smooth=False).normals is None


def test_height_at_is_where_a_ray_meets_the_ground():
    world, chance = new_world(), np.random.default_rng(0)
    mesh = Mesh.terrain(chance.uniform(-3, 3, (5, 8)), (14, 9))
    world.spawn(mesh)
    x, z = chance.uniform(-4.4, 4.4, (2, 40))
    met = [raycast(world, (across, 9, down), (0, -1, 0)).point.y for across, down in zip(x, z, strict=True)]
    assert mesh.height_at(x, z) == pytest.approx(met, abs=1e-5)
    assert type(mesh.height_at(x[0], z[0])) is float
    assert mesh.height_at(1e9, 99) == pytest.approx(mesh.vertices[-1, 1])
    with pytest.raises(ValueError, match="only a mesh from"):
        Mesh.cube().height_at(0, 0)


@pytest.mark.parametrize(
    ("suffix", "mode", "white"),
    [
        ("png", "L", 255),
        ("png", "RGB", 255),
        ("png", "LA", 255),
        ("png", None, 65535),
        ("tif", None, 65535),
        ("pgm", None, 65535),
    ],
)
def test_an_image_gives_heights_at_its_own_precision(tmp_path, suffix, mode, white):
    levels = np.rint(RAMP * white).astype(np.uint8 if mode else np.uint16)
    picture = Image.fromarray(levels).convert(mode) if mode else Image.fromarray(levels)
    picture.save(path := tmp_path / f"hills.{suffix}")
    for source in (path, str(path), Texture(path), picture):
        assert Mesh.terrain(source, 5, height=40).vertices[:, 1] == pytest.approx(levels.ravel() / white * 40, abs=1e-5)


def test_a_texture_made_in_code_is_an_image_and_an_array_is_metres():
    levels = np.array([[0, 51], [102, 255]], np.uint8)
    assert Mesh.terrain(Texture(levels), 1, height=5).vertices[:, 1].tolist() == [0, 1, 2, 5]
    assert Mesh.terrain(levels, 1, height=2).vertices[:, 1].tolist() == [0, 102, 204, 510]


def test_an_edit_of_the_image_reshapes_the_running_level(tmp_path):
    Image.new("L", (4, 4), 0).save(tmp_path / "hills.png")
    (level := tmp_path / "hilly.py").write_text(
        "from tain import *\ndef setup(world):\n    world.spawn(Mesh.terrain('hills.png', 9, height=3), name='land')\n"
    )
    with LiveLevel(level) as live:
        Image.new("L", (5, 5), 255).save(tmp_path / "hills.png")
        wait_for(live.poll)
        assert live.world.get("land", Mesh).height_at(0, 0) == 3


@pytest.mark.parametrize(
    ("heights", "more", "error", "words"),
    [
        ([1, 2, 3], {}, ValueError, "at least 2 rows"),
        ([[1, 2]], {}, ValueError, r"shape \(1, 2\)"),
        ([[1, 2], [3]], {}, ValueError, "of one length"),
        (None, {}, ValueError, "not None"),
        ([[0, 0], [np.nan, 0]], {}, ValueError, "row 1, column 0 is NaN"),
        (RAMP, {"size": 0}, ValueError, "size"),
        (RAMP, {"size": (1, 2, 3)}, ValueError, "width, depth"),
        (RAMP, {"height": "tall"}, TypeError, "terrain's height"),
        (RAMP, {"colors": np.zeros((4, 3, 3))}, ValueError, "3 x 4 heights needs as many colors"),
        (RAMP, {"colors": "green"}, TypeError, "give one colour to a Material"),
        (RAMP, {"colors": [(255, 0, 0)] * 12}, ValueError, "divide 8-bit values by 255"),
        (RAMP, {"colors": ["gren"] * 12}, ValueError, "'gren' is not a colour"),
        (np.broadcast_to(0.0, (50_000, 50_000)), {}, LimitError, "heights in one terrain"),
        ("nowhere.png", {}, AssetError, "no such file"),
    ],
)
def test_bad_input_is_refused_by_name(heights, more, error, words):
    with pytest.raises(error, match=words):
        Mesh.terrain(heights, **{"size": 1, **more})


def test_an_image_that_is_too_large_is_refused(tmp_path):
    Image.new("1", (3000, 3000)).save(tmp_path / "vast.png")
    with pytest.raises(LimitError, match=r"vast\.png.*heights in one terrain"):
        Mesh.terrain(tmp_path / "vast.png", 1)


def test_a_character_finds_its_way_over_it_with_a_plain_collider():
    world, mesh = new_world(), hills()
    world.spawn(mesh, Collider())
    start, goal = ((x, mesh.height_at(x, z), z) for x, z in ((-5, -3), (4, 3)))
    assert find_path(world, start, goal)
    walker = world.spawn(Mesh.capsule(0.4, 1.8), Character(), Transform(np.add(start, (0, 1, 0))))
    world.get(walker, Character).navigate_to(goal)
    world.run(3.5)
    assert world.get(walker, Transform).position == pytest.approx(np.add(goal, (0, 0.9, 0)), abs=0.15)


@pytest.mark.parametrize("points", [33, 300])
@pytest.mark.parametrize("scale", [(1, 1, 1), (2, 0.5, 1)])
def test_bodies_rest_on_it_large_or_small(points, scale):
    world, mesh = new_world(), hills(points)
    world.spawn(mesh, Collider(), Transform((3, 1, 0), (0, 90, 0), scale))
    boxes = [world.spawn(Mesh.cube(0.3), Body(friction=2), Transform((x, 3, 2 * x))) for x in (-4, 0, 5)]
    world.run(2)
    for x, y, z in (world.get(box, Transform).position for box in boxes):
        lift = y - 1 - scale[1] * mesh.height_at(-z / scale[0], (x - 3) / scale[2])
        assert 0.14 < lift < 0.26  # from lying flat to standing on a corner


def test_one_that_play_has_made_comes_back_from_a_save(tmp_path):
    (level := tmp_path / "bare.py").write_text("def setup(world):\n    pass\n")
    world = load(level)
    world.spawn(Mesh.terrain(RAMP + 7, (3.3, 7.1), colors=np.full((3, 4, 3), 0.5)), name="ground")
    height = world.get("ground", Mesh).height_at(0.2, 0.3)
    save_game(world, tmp_path / "slot.save")
    del world
    gc.collect()
    load_game(world := load(level), tmp_path / "slot.save")
    assert world.get("ground", Mesh).height_at(0.2, 0.3) == height
    assert world.get("ground", Mesh).colors == pytest.approx(np.tile((0.5, 0.5, 0.5, 1), (12, 1)))


@pytest.mark.parametrize(
    "colors",
    [
        ["red", "#336699", "white"],
        ["red", (0.2, 0.4, 0.6), (1, 1, 1)],
        [(1, 0, 0, 1), (0.2, 0.4, 0.6, 1), (1, 1, 1, 1)],
        np.array([(255, 0, 0), (51, 102, 153), (255, 255, 255)], np.uint8),
    ],
)
def test_colours_are_written_as_they_are_elsewhere(colors):
    mesh = Mesh(np.eye(3), [(0, 1, 2)], colors=colors)
    assert mesh.colors == pytest.approx(np.array([(1, 0, 0, 1), (0.2, 0.4, 0.6, 1), (1, 1, 1, 1)]), abs=1e-6)
    with pytest.raises(ValueError, match="3 vertices needs as many colors, not 2"):
        Mesh(np.eye(3), [(0, 1, 2)], colors=colors[:2])


@pytest.mark.parametrize(("size", "scale", "detail"), [(256, 4, 0.5), (64, 4, 0), (129, 30, 1)])
def test_the_ranges_of_noise_are_as_the_manual_says(size, scale, detail):
    fields = np.array([patterns.noise(size, scale, detail, seed) for seed in range(12)])
    assert np.abs(fields.mean((1, 2))).max() < 1e-5 and np.abs(fields.std((1, 2)) - 1).max() < 1e-5
    assert (np.abs(fields) < 1).mean() == pytest.approx(0.68, abs=0.02)
    assert (np.abs(fields) < 2).mean() == pytest.approx(0.95, abs=0.01)
    assert 3 < np.median(np.abs(fields).max((1, 2))) < 5


def test_the_lake_can_be_walked_to_the_end_of_its_jetty():
    world = load("lake")
    player = world.get("player", Transform)
    player.teleport((0, 2.5, 27))
    world.input.press("w")
    world.run(2.8)
    assert player.z < 17 and player.y == pytest.approx(0.58 + 0.85, abs=0.03)
