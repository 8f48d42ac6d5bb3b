"""A save opens into the level that made it, wherever in the game's folders that lies."""

import shutil

import pytest

from tain import SaveError, Transform, load, load_game, save_game

LEVEL = """
from tain import *
def setup(world):
    world.spawn(Transform(), name="hero")
    world.spawn(Transform((1, 2, 3)), name="{0}")
    world.spawn(Mesh.cube(), Material(), Text("{0}"))
def update(world, dt):
    world.get("hero", Transform).x += 1
"""
FILES = {
    "menu": "main.py",
    "meadow": "meadow/main.py",
    "mine": "mine/main.py",
    "crypt": "worlds/two/under/ground/deep/crypt.py",
}


@pytest.fixture
def game(tmp_path):
    for name, file in FILES.items():
        (path := tmp_path / "game" / file).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(LEVEL.format(name))
    return tmp_path / "game"


def save_in(game, start, name, slot):
    world = load(game / FILES[start])
    world.change_level(game / FILES[name])
    world.step(3)
    save_game(world, slot)


def opened(level, slot):
    load_game(world := load(level), slot)
    assert world.get("hero", Transform).x == 3
    return world.level.path.resolve()


@pytest.mark.parametrize("start", ["menu", "meadow"])
@pytest.mark.parametrize("name", FILES)
def test_from_the_level_that_the_game_starts_with(game, slot, start, name):
    save_in(game, start, name, slot)
    assert opened(game / FILES[start], slot) == game / FILES[name]


@pytest.mark.parametrize("name", FILES)
def test_a_save_made_while_trying_one_level_opens_from_the_menu(game, slot, name):
    save_in(game, name, name, slot)
    assert opened(game / "main.py", slot) == game / FILES[name]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("relocate", [shutil.move, shutil.copytree])
def test_after_the_game_is_moved_or_copied_beside_itself(game, slot, name, relocate):
    save_in(game, "menu", name, slot)
    relocate(game, other := game.with_name("game 2"))
    assert opened(other / "main.py", slot) == other / FILES[name]


@pytest.mark.parametrize(
    ("old", "new", "file"),
    [
        ("mine", "quarry", "quarry/main.py"),
        ("mine", "worlds/mine", "worlds/mine/main.py"),
        ("mine/main.py", "mine/shaft.py", "mine/shaft.py"),
    ],
)
def test_after_the_level_is_moved_or_renamed(game, slot, old, new, file):
    save_in(game, "menu", "mine", slot)
    (game / old).rename(game / new)
    assert opened(game / "main.py", slot) == game / file


def test_a_level_that_is_gone_is_named_and_no_other_is_taken_for_it(game, slot):
    save_in(game, "menu", "mine", slot)
    shutil.rmtree(game / "mine")
    world = load(game / "main.py")
    with pytest.raises(SaveError, match=r"mine/main\.py"):
        load_game(world, slot)
    assert world.alive("menu")


def test_a_change_of_level_or_a_load_that_runs_one_copies_the_old_game_once(editor, slot, monkeypatch):
    editor.write("def setup(world):\n    world.spawn(name='new')\n", "other.py")
    world = editor.start("def setup(world):\n    world.spawn(name='old')\n")
    save_game(world, slot)
    copied, snapshot = [], type(world).snapshot

    def counting(self, *earlier):
        copied.append(self.level is not None and self.alive(leaving))
        return snapshot(self, *earlier)

    monkeypatch.setattr(type(world), "snapshot", counting)
    leaving = "old"
    world.change_level("other.py")
    assert world.alive("new") and sum(copied) == 1
    leaving = "new"
    load_game(world, slot)
    assert world.alive("old") and sum(copied) == 2
