"""Edits that an author makes in the middle of play, none of which may cost the game any state."""

import itertools

import pytest
from live.editing import every

from tain import Character, Loop, Material, Text, Transform, load_game, raycast, save_game
from tain.live import live_level
from tain.playing import loop as loop_module

STYLES = {
    "dataclass": "@dataclass\nclass Health:\n    left: int = 5",
    "slots": "@dataclass(slots=True)\nclass Health:\n    left: int = 5",
    "plain": "class Health:\n    def __init__(self, left=5):\n        self.left = left",
    "checked": "class Health(Component):\n    left: Integer = Integer(5)",
    "columns": "class Health(ColumnComponent):\n    left: Integer = Integer(5)",
}
WOUNDS = """
def setup(world):
    world.spawn(Health(20))
def update(world, dt):
    world.spawn(Health(10))
    for _, (health,) in world.query(Health):
        health.left -= 1
"""


@pytest.mark.parametrize(("old", "new"), list(itertools.permutations(STYLES, 2)))
def test_a_component_is_rewritten_in_another_style(editor, old, new):
    world = editor.start(STYLES[old] + WOUNDS)
    world.step(2)
    before = world.snapshot()
    editor.save(STYLES[new] + WOUNDS)
    for _ in range(2):
        world.step()
        assert [each.left for each in every(world, "Health")] == [17, 7, 8, 9]
        world.restore(before)


@pytest.mark.parametrize("style", STYLES)
def test_formerly_carries_a_class_and_its_field_through_an_edit(editor, style):
    world = editor.start(STYLES[style] + WOUNDS)
    world.step(2)
    renamed = (STYLES[style] + WOUNDS).replace("Health", "Life").replace("left", "points")
    before = world.snapshot()
    for comment in ("", "# and one more edit"):
        editor.save(f'@formerly("Health", points="left")\n{renamed}{comment}')
        world.step()
        assert [each.points for each in every(world, "Life")] == [17, 7, 8, 9]
        world.restore(before)


@pytest.mark.parametrize("style", STYLES)
def test_a_rewind_revives_an_entity_whose_class_was_renamed_after_it_died(editor, style):
    world = editor.start(STYLES[style] + WOUNDS)
    world.step()
    before = world.snapshot()
    world.despawn(1)
    editor.save('@formerly("Health")\n' + (STYLES[style] + WOUNDS).replace("Health", "Life"))
    world.restore(before)
    assert [each.left for each in every(world, "Life")] == [19, 9]


def test_formerly_carries_an_enums_member_through_an_edit(editor):
    level = """
    class Door(Enum):
        SHUT = 1
        OPEN = 2
    def setup(world):
        world.spawn(Door.SHUT, name="gate")
    def update(world, dt):
        world.add("gate", Door.OPEN)
    """
    world = editor.start(level)
    world.step()
    editor.change("OPEN", "AJAR")
    editor.edit("class Door", '@formerly(AJAR="OPEN")\nclass Door')
    assert [each.name for each in every(world, "Door")] == ["AJAR"]


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("size=20", "size=30", ["well", "bridge"]),
        ('"well"', '"old well"', ["old well", "bridge"]),
        ('Quest("well")', 'Quest("cellar"), Quest("well")', ["cellar", "well", "bridge"]),
    ],
)
def test_the_items_of_a_list_keep_what_play_made_of_them(editor, old, new, names):
    level = """
    @dataclass
    class Quest:
        name: str
        status: str = "open"
    @dataclass
    class Journal:
        quests: list
    def setup(world):
        world.spawn(Journal([Quest("well"), Quest("bridge")]), Text("", size=20))
    """
    world = editor.start(level)
    every(world, "Journal")[0].quests[0].status = "done"
    editor.edit(old, new)
    quests = every(world, "Journal")[0].quests
    assert [(each.name, each.status) for each in quests] == [(n, "done" if "well" in n else "open") for n in names]


def test_a_template_that_a_system_captured_takes_edits_and_goes_through_a_load(editor, slot):
    level = """
    def setup(world):
        paint = Material(opacity=0.5)
        world.spawn(paint, name="first")
        world.add_system(lambda world, dt: world.spawn(paint))
    """
    world = editor.start(level)
    world.get("first", Material).opacity = 0.125
    world.step()
    save_game(world, slot)
    editor.edit("0.5", "0.75")
    load_game(world, slot)
    world.step()
    assert [each.opacity for each in every(world, "Material")] == [0.125, 0.5, 0.75]


def test_a_bound_method_that_play_chose_stays_chosen_and_takes_the_new_code(editor):
    level = """
    @dataclass
    class Brain:
        state: object = None
        def idle(self):
            return "idle"
        def chase(self):
            return "walking"
    def setup(world):
        brain = Brain()
        brain.state = brain.idle
        world.spawn(brain)
    """
    (brain,) = every(editor.start(level), "Brain")
    brain.state = brain.chase
    editor.edit("walking", "running")
    assert brain.state() == "running"


def test_a_dict_merges_by_key(editor):
    level = """
    class Ore(Enum):
        TIN = 1
        COAL = 2
        SALT = 3
        SAND = 4
    @dataclass
    class Store:
        amounts: dict
    def setup(world):
        world.spawn(Store({Ore.TIN: 0, Ore.COAL: 1, Ore.SALT: 2, Ore.SAND: 3}))
    def update(world, dt):
        world.single(Store).amounts[Ore.TIN] += 5
        del world.single(Store).amounts[Ore.SALT]
    """
    world = editor.start(level)
    world.step()
    editor.change("SAND = 4", "SAND = 4\n    IRON = 5")
    editor.edit("Ore.COAL: 1, Ore.SALT: 2, Ore.SAND: 3", "Ore.COAL: 9, Ore.SALT: 2, Ore.IRON: 4")
    (store,) = every(world, "Store")
    assert {ore.name: each for ore, each in store.amounts.items()} == {"TIN": 5, "COAL": 9, "IRON": 4}


def test_components_of_a_module_that_play_imported_are_still_found(editor):
    editor.write("@dataclass\nclass Bat:\n    wings: int = 2", "bats.py")
    level = """
    def setup(world):
        world.spawn(Text("", size=20), name="bats")
    def update(world, dt):
        from bats import Bat
        world.spawn(Bat())
        world.get("bats", Text).text = str(len(world.query(Bat)))
    """
    world = editor.start(level)
    world.step(3)
    editor.edit("size=20", "size=30")
    world.step()
    assert world.get("bats", Text).text == "4"


@pytest.mark.parametrize(
    "ground",
    [
        "Mesh([(-9, TOP, -9), (-9, TOP, 9), (9, TOP, 9), (9, TOP, -9)], [(0, 1, 2), (0, 2, 3)]), Collider('mesh')",
        "Mesh.plane(18, 18), Transform((0, TOP, 0)), Collider()",
        "Mesh.box(18, 2 * TOP, 18), Collider()",
    ],
)
def test_ground_that_an_edit_raises_takes_its_walker_along(editor, ground):
    level = f"""
    TOP = 0.5
    def setup(world):
        world.spawn({ground})
        world.spawn(Transform((0, 0.6, 0.2)), Character(speed=1, move=(1, 0, 0)), name="walker")
    """
    world = editor.start(level)
    world.run(0.5)
    editor.edit("TOP = 0.5", "TOP = 4")
    world.run(0.5)
    x, y, z = world.get("walker", Transform).position
    assert y == pytest.approx(raycast(world, (x, 9, z), (0, -1, 0), ignore="walker").point.y, abs=0.05)
    assert world.get("walker", Character).grounded


def test_a_level_that_a_step_enters_has_the_time_of_a_setup(editor, monkeypatch):
    monkeypatch.setattr(loop_module, "STEP_SECONDS", 1)
    monkeypatch.setattr(live_level, "SETUP_SECONDS", 60)
    slow = """
    import time
    def setup(world):
        for _ in range(150):
            time.sleep(0.01)
        world.spawn(name="land")
    """
    editor.write(slow, "slow.py")
    world = editor.start("def setup(world):\n    pass\ndef update(world, dt):\n    world.change_level('slow.py')")
    (loop := Loop(editor.live)).advance(1 / 60)
    assert loop.error is None and world.alive("land")
