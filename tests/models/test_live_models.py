import time

import numpy as np
import pytest
from models.files import MTL, OBJ, SQUARE, arm, lit_room, png, square, widening

from tain import LiveLevel, Material, Mesh, Mirror, Model, ModelPart, Transform, load, load_game, save_game

LEVEL = """
from dataclasses import dataclass
from tain import *

@dataclass
class Joint:
    wear: int = 0

def setup(world):
    {}
"""


def write_level(folder, body):
    (folder / "level.py").write_text(LEVEL.format(body))
    return folder / "level.py"


def taken(live):
    """Wait until the world takes a save or refuses one, and say which."""
    deadline, error = time.monotonic() + 10, live.error
    while not (took := live.poll()) and live.error is error and time.monotonic() < deadline:
        time.sleep(0.01)
    return took and live.error is None


def picture(world):
    """All that a world's entities are, but for their ids."""
    return sorted(
        (
            sorted(type(each).__name__ for each in world.components(entity)),
            getattr(world.try_get(entity, ModelPart), "name", ""),
            (world.get(entity, Transform).world_matrix.round(5) + 0.0).tolist(),
            (world.has(entity, Mesh) and world.get(entity, Mesh).vertices.tolist()) or [],
            repr(world.try_get(entity, Material)),
        )
        for entity in world.entities()
    )


@pytest.fixture
def folder(tmp_path):
    arm().save(tmp_path / "arm.glb")
    square().save(tmp_path / "square.glb")
    lit_room().save(tmp_path / "room.glb")
    widening().save(tmp_path / "face.glb")
    (tmp_path / "things.obj").write_text(OBJ)
    (tmp_path / "things.mtl").write_text(MTL)
    return tmp_path


def test_each_edit_gives_what_a_fresh_start_would(folder):
    edits = [
        'world.spawn(Model("arm.glb"))',
        'world.spawn(Model("arm.glb", fit=5))',
        'world.spawn(Model("arm.glb", fit=5, parts={"Elbow": Joint()}))',
        'world.spawn(Model("arm.glb", clip="Bend", parts={"Shoulder": Joint()}))',
        'world.spawn(Model("things.obj", fit=2, parts={"Glass": Mirror()}))',
        'world.spawn(Model("things.obj", fit=2, parts={"Floor": Mirror()}), Material("red"))',
        "pass",
        'world.spawn(Model("things.obj", fit=2), Material("blue"), name="thing")',
        'world.spawn(Transform(), name="thing")',
        'world.spawn(Model("square.glb"), name="thing")',
        'world.spawn(Model("square.glb", fit=2), Character(gravity=0), name="thing")',
        'world.spawn(Model("room.glb", lights=True, camera="Wide"), name="thing")',
        'world.spawn(Model("room.glb", camera="Plan", turn_around=True), name="thing")',
        'world.spawn(Model("face.glb"), name="thing")',
        'for x in range(3): world.spawn(Model("arm.glb"), Transform((x, 0, 0)))',
        'for x in range(-1, 3): world.spawn(Model("square.glb"), Transform((x, 0, 0)))',
        'world.spawn(Model("arm.glb"))',
    ]
    with LiveLevel(write_level(folder, edits[0])) as live:
        for edit in edits[1:]:
            live.world.step(10)
            level = write_level(folder, edit)
            assert taken(live), live.error
            live.world.step()
            if "clip" not in edit:
                assert picture(live.world) == picture(load(level)), edit
            assert len(live.world.entities()) == len(load(level).entities())


def test_an_edited_clip_fades_in_and_an_edited_fit_keeps_its_time(folder):
    with LiveLevel(write_level(folder, 'world.spawn(Model("arm.glb", clip="Bend"), name="arm")')) as live:
        world, model = live.world, live.world.get("arm", Model)
        world.run(0.5)
        write_level(folder, 'world.spawn(Model("arm.glb", clip="Slide"), name="arm")')
        assert taken(live)
        world.run(0.25)
        assert world.get(model.part("Elbow"), Transform).rotation == pytest.approx((0, 0, 0))
        write_level(folder, 'world.spawn(Model("arm.glb", fit=4, clip="Slide"), name="arm")')
        assert taken(live)
        world.run(0.25)
        assert world.get(model.part("Shoulder"), Transform).world_position == pytest.approx((2, 0, 0))


def test_a_model_that_play_has_turned_stays_centred_through_an_edit(folder):
    with LiveLevel(write_level(folder, 'world.spawn(Model("square.glb", fit=1), name="sign")')) as live:
        live.world.get("sign", Transform).face((0, 0, -1))
        live.world.step()
        write_level(folder, 'world.spawn(Model("square.glb", fit=4), name="sign")')
        assert taken(live)
        live.world.step()
        corner = live.world.get("sign", Model).part("Square")
        assert live.world.get(corner, Transform).world_position == pytest.approx((2, 0, 0))


def test_saving_over_a_model_reaches_copies_declared_and_spawned_in_play(folder):
    with LiveLevel(write_level(folder, 'world.spawn(Model("arm.glb", clip="Bend", speed=0.5))')) as live:
        world = live.world
        world.spawn(Model(folder / "arm.glb"))
        world.run(0.5)
        before = world.snapshot()
        whole = square(points=np.multiply(SQUARE, 3))
        whole.clip("Bend", (0, "scale", [0], [(1, 1, 1)]))
        (folder / "arm.glb").write_bytes(whole.save(folder / "other.glb").read_bytes()[:-30])
        assert not taken(live)
        assert "arm.glb" in str(live.error) and len(world.query(Mesh)) == 2
        whole.save(folder / "arm.glb")
        assert taken(live)
        fresh = load(folder / "level.py")
        fresh.spawn(Model(folder / "arm.glb"))
        for _ in range(2):
            world.step()
            assert picture(world) == picture(fresh)
            world.restore(before)


def test_saving_over_a_side_file(folder):
    (folder / "things.mtl").write_text(MTL + "map_Kd glass.png")
    (folder / "glass.png").write_bytes(png([[1]]))
    with LiveLevel(write_level(folder, 'world.spawn(Model("things.obj"), name="things")')) as live:
        glass = live.world.get(live.world.get("things", Model).part("Glass"), Material)
        (folder / "glass.png").write_bytes(png([[2]]))
        assert taken(live)
        assert glass.texture.image.value.pixels.item() == 2
        (folder / "things.mtl").write_text(MTL.replace("0.25", "0.75"))
        assert taken(live)
        assert (glass.opacity, glass.texture) == (0.75, None)


def test_a_saved_game_resumes_in_the_middle_of_a_fade(folder):
    level = write_level(
        folder,
        'world.spawn(Model("arm.glb", fit=1, clip="Bend", parts={"Elbow": Joint(3)}), Material("red"), name="arm")',
    )
    world, resumed = load(level), load(level)
    world.spawn(Model(folder / "things.obj", parts={"Glass": Mirror()}))
    world.run(0.3)
    world.get("arm", Model).play({"Slide": 0.5, "Rise": 0.5}, fade=0.5)
    world.run(0.2)
    save_game(world, folder / "game.save")
    load_game(resumed, folder / "game.save")
    for each in (world, resumed):
        each.run(0.2)
    assert picture(resumed) == picture(world)
    assert resumed.entities() == world.entities()
