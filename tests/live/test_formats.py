"""Saves and recordings of every version keep opening whole."""

import json
from pathlib import Path

import pytest
from live.editing import every
from live.formats.yard.figures import figures

from tain import Transform, load, load_game, replay, save_game

pytestmark = pytest.mark.filterwarnings("error")

FORMATS = Path(__file__).parent / "formats"
YARD = FORMATS / "yard"


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(("opener", "suffix"), [(load_game, "save"), (replay, "rec")])
def test_the_files_of_each_version_open(version, opener, suffix):
    opener(world := load(FORMATS / "level.py"), FORMATS / f"version-{version}.{suffix}")
    (hero,) = every(world, "Hero")
    assert (world.steps, hero.mood.name, hero.trail.tolist(), len(hero.drops)) == (20, "GLAD", [10, 0], 1)
    assert world.get(hero.drops[0], Transform).x == 10 and world.get("camera", Transform).x < -1


def assert_as_in_version_1(world):
    then, now = json.loads((YARD / "version-1.json").read_text())[str(world.steps)], figures(world)
    assert now["components"] == then["components"] and now["score"] == then["score"]
    if world.steps == 150:  # how a camera follows is no part of the format
        del then["poses"][str(world.entity("camera"))]
    for entity, pose in then["poses"].items():
        assert now["poses"][entity] == pytest.approx(pose, abs=2e-3), world.components(int(entity))


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_full_save_of_version_1_plays_on_as_it_did(slot, saved_again):
    load_game(world := load(YARD / "yard.py"), YARD / "version-1.save")
    if saved_again:
        save_game(world, slot)
        load_game(world := load(YARD / "yard.py"), slot)
    assert_as_in_version_1(world)
    world.input.press("w")
    world.step(105)
    assert_as_in_version_1(world)


def test_a_full_recording_of_version_1_ends_where_it_did():
    replay(world := load(YARD / "yard.py"), YARD / "version-1.rec")
    assert_as_in_version_1(world)
