import numpy as np
import pytest
from models.files import arm, widening

from tain import (
    Mesh,
    Model,
    Morph,
    NotFoundError,
    Transform,
    World,
    load,
    load_game,
    load_model,
    new_world,
    raycast,
    save_game,
)


def weights(world, entity):
    return world.get(world.get(entity, Model).part("Face"), Morph).weights


def reaches(world, x, y=0):
    return raycast(world, (x, y, 5), (0, 0, -1)) is not None


def test_a_clip_moves_the_weights_of_each_copy_and_rays_follow(tmp_path):
    path, world = widening().save(tmp_path / "a.glb"), new_world()
    slow, fast = (
        world.spawn(Model(path, clip="Widen", speed=speed), Transform((0, y, 0))) for speed, y in ((1, 0), (1.5, 5))
    )
    assert not reaches(world, 0.6)
    world.run(1)
    assert weights(world, slow) == pytest.approx((0.5, 0)) and weights(world, fast) == pytest.approx((0.75, 0))
    assert [reaches(world, x, y) for y in (0, 5) for x in (0.95, 1.05, 1.3)] == [True, False, False, True, True, False]
    assert load_model(path).bounds_during("Widen")[1].x == pytest.approx(1.5)


def test_default_weights_hold_at_rest_and_blend_with_a_clip(tmp_path):
    path, world = widening(0.5).save(tmp_path / "a.glb"), World()
    entity = world.spawn(Model(path))
    model = world.get(entity, Model)
    assert weights(world, entity) == (0.5, 0) and model.data.bounds[1].x == 1
    assert world.get(model.part("Face"), Mesh).vertices[:, 0].max() == 1
    model.clip = {"Widen": 0.5}
    assert weights(world, entity) == pytest.approx((0.25, 0))
    assert reaches(world, 0.7) and not reaches(world, 0.8)
    model.clip = None
    assert weights(world, entity) == (0.5, 0)


def test_scripts_set_weights_by_name_for_all_of_an_objects_surfaces(tmp_path):
    gltf, world = widening(), new_world()
    gltf.json["meshes"][0]["primitives"] *= 2
    model = Model(gltf.save(tmp_path / "a.glb"))
    world.spawn(model)
    morph = world.get(model.part("Face"), Morph)
    morph.set("Tall", 1)
    world.step()
    assert morph.weights == (0, 1) and reaches(world, 0, 1.4) and not reaches(world, 0.6)
    with pytest.raises(NotFoundError, match="'Wide'"):
        morph.set("wide", 1)
    morph.weights = [-0.25]
    assert reaches(world, 0.2, 0.45) and not reaches(world, 0.3)


def test_splines_and_bones_in_one_blend(tmp_path):
    gltf, world = arm(), new_world()
    gltf.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor([(0, 0, 1)] * 4)}] * 5
    gltf.json["nodes"][2]["name"] = "Face"
    keys = np.zeros((2, 3, 5))
    keys[1, 1] = (0, 1, 2, 3, 4)
    gltf.clip("Swell", (2, "weights", [0, 1], keys.ravel(), "CUBICSPLINE"))
    entity = world.spawn(Model(gltf.save(tmp_path / "a.glb"), clip={"Swell": 0.5, "Slide": 0.5}))
    world.run(0.5)
    assert weights(world, entity) == pytest.approx((0, 0.25, 0.5, 0.75, 1))
    assert raycast(world, (0.9, 1, 5), (0, 0, -1)).distance == pytest.approx(2.5)


def test_snapshots_and_saves_keep_weights_and_targets(tmp_path):
    widening().save(tmp_path / "a.glb")
    (tmp_path / "level.py").write_text("def setup(world):\n    pass\n")
    world = load(tmp_path / "level.py")
    entity = world.spawn(Model(tmp_path / "a.glb", clip="Widen"), name="face")
    world.run(1)
    snapshot = world.snapshot()
    save_game(world, tmp_path / "game.save")
    world.run(0.5)
    world.restore(snapshot)
    loaded = load(tmp_path / "level.py")
    load_game(loaded, tmp_path / "game.save")
    for each, name in ((world, entity), (loaded, "face")):
        assert weights(each, name) == pytest.approx((0.5, 0)) and reaches(each, 0.95) and not reaches(each, 1.05)
        each.run(0.5)
        assert weights(each, name) == pytest.approx((0.75, 0))
