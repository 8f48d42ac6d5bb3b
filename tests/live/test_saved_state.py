"""What a save holds, and what it leaves to the script and to the player."""

import numpy as np
import pytest
from live.editing import every, in_a_new_process, picture_of

from tain import (
    Actions,
    Material,
    Parent,
    SaveError,
    StateError,
    Text,
    Transform,
    Unsaved,
    Volume,
    WindowSettings,
    load,
    load_game,
    save_game,
)


def reopened(world, slot):
    save_game(world, slot)
    load_game(later := load(world.level.path), slot)
    return later


def test_a_load_revives_what_a_system_captured(editor, slot):
    level = """
    def setup(world):
        cart = world.spawn(Transform(), name="cart")
        pose = world.get(cart, Transform)
        def roll(world, dt):
            pose.z += world.alive(cart)
        world.add_system(roll)
    """
    world = load(editor.write(level))
    world.step(3)
    save_game(world, slot)
    world.despawn("cart")
    world.step()
    load_game(world, slot)
    world.step(2)
    assert world.get("cart", Transform).z == 5


def test_what_was_one_object_is_one_object(editor, slot):
    level = """
    @dataclass
    class Rack:
        tools: list
        in_use: object
        follows: Transform
    def setup(world):
        tool = {"wear": 0}
        world.spawn(Rack([tool], tool, world.get(world.spawn(Transform(), name="smith"), Transform)))
    def update(world, dt):
        world.single(Rack).in_use["wear"] += 1
        spare = {"wear": 9}
        world.spawn(Rack([spare], spare, world.get("smith", Transform)))
    """
    world = load(editor.write(level))
    world.step()
    later = reopened(world, slot)
    for rack, wear in zip(every(later, "Rack"), (1, 9), strict=True):
        assert rack.tools[0] is rack.in_use == {"wear": wear} and rack.follows is later.get("smith", Transform)


def test_columns_keep_their_order(editor, slot):
    world = load(editor.write("def setup(world):\n    for _ in range(4):\n        world.spawn(Transform())"))
    world.despawn(2)
    world.despawn(3)
    world.spawn(Transform())
    later = reopened(world, slot)
    later.spawn(Transform())
    with later.columns(Transform) as (poses,):
        assert poses.entities.tolist() == [1, 5, 6, 4]


def test_a_system_that_play_added_runs_in_the_loaded_game_and_one_that_it_removed_does_not(editor, slot):
    level = """
    def sleep(world, dt):
        world.get("ogre", Transform).y += 1
    def rage(world, dt):
        world.get("ogre", Transform).x += 1
    def setup(world):
        world.spawn(Transform(), name="ogre")
        world.add_system(sleep)
    def update(world, dt):
        if world.steps == 2:
            world.remove_system(sleep)
            world.add_system(rage)
    """
    world = load(editor.write(level))
    world.step(3)
    later = reopened(world, slot)
    later.step(4)
    assert later.get("ogre", Transform).position == (5, 2, 0)


def test_a_generated_texture_is_not_in_the_save_unless_play_made_it(editor, slot):
    level = """
    import numpy
    def setup(world):
        noise = numpy.random.default_rng(4).integers(0, 256, (256, 256, 3), numpy.uint8)
        world.spawn(Mesh.quad(), Material(texture=noise), name="wall")
    def update(world, dt):
        world.spawn(Mesh.quad(), Material(texture=world.get("wall", Material).texture))
    """
    world = load(editor.write(level))
    world.step()
    assert {each.texture for each in every(reopened(world, slot), "Material")} == {world.get("wall", Material).texture}
    assert slot.stat().st_size < 10_000
    world.get("wall", Material).texture = painted = np.random.default_rng(5).integers(0, 256, (99, 99, 3), np.uint8)
    assert np.array_equal(reopened(world, slot).get("wall", Material).texture.image.value.pixels[..., :3], painted)


def test_a_showroom_save_is_small(slot):
    world = load("showroom")
    world.run(1)
    save_game(world, slot)
    assert slot.stat().st_size < 50_000


MENUS = """
def setup(world):
    world.spawn(Transform(), Actions(jump="space", fire="f"), name="hero")
    world.spawn(Volume(music=0.9), WindowSettings(), name="settings")
    hud = world.spawn(Panel(), Unsaved(), name="hud")
    world.spawn(Text("0"), Parent(hud), name="score")
"""


def test_loading_leaves_unsaved_entities_alone(editor, slot):
    world = load(editor.write(MENUS))
    world.get("score", Text).text = "then"
    world.spawn(Text("old toast"), Unsaved(), name="toast")
    save_game(world, slot)
    world.despawn("toast")
    score = world.get("score", Text)
    score.text = "now"
    menu = world.spawn(Text("menu"), Unsaved())
    row = world.spawn(Text("row"), Parent(menu))
    load_game(world, slot)
    assert world.get("score", Text) is score and world.children(menu) == [row] and world.children("hud")
    assert sorted(each.text for each in every(world, "Text")) == ["menu", "now", "row"]
    load_game(later := load(editor.path), slot)
    assert [each.text for each in every(later, "Text")] == ["0"]


def test_an_unsaved_entity_and_a_saved_one_with_its_id_both_live(editor, slot):
    world = load(editor.write(MENUS))
    pet = world.spawn(Transform((1, 2, 3)), name="pet")
    world.spawn(Transform(), Parent(pet), name="collar")
    save_game(world, slot)
    later = load(editor.path)
    assert later.spawn(Text("menu"), Unsaved(), name="menu") == pet
    load_game(later, slot)
    assert later.get("menu", Text).text == "menu" and later.get("collar", Transform).world_position == (1, 2, 3)


def test_settings_and_keys_are_the_players(editor, slot):
    world = load(editor.write(MENUS))
    world.single(Volume).music = 0.5
    world.single(Actions).bind("fire", "g")
    save_game(world, slot)
    world.single(Volume).music, world.single(WindowSettings).fullscreen = 0.2, True
    world.single(Actions).bind("jump", "j")
    keys = world.single(Actions).bindings
    load_game(world, slot)
    assert world.single(Volume).music == 0.2 and world.single(WindowSettings).fullscreen
    assert world.single(Actions).bindings == keys
    later = load(editor.path)
    keys = later.single(Actions).bindings
    load_game(later, slot)
    assert later.single(Volume).music == 0.9 and later.single(Actions).bindings == keys


def test_a_generator_is_refused_by_name(editor, slot):
    level = """
    @dataclass
    class Cutscene:
        shots: list
    def setup(world):
        world.spawn(Cutscene([(shot for shot in range(9))]), name="intro")
    """
    world = load(editor.write(level))
    start = world.snapshot()
    world.step()
    with pytest.raises(SaveError, match=r"'intro'.*Cutscene\.shots.*generator"):
        save_game(world, slot)
    with pytest.raises(StateError, match=r"Cutscene\.shots.*generator"):
        world.restore(start)
    assert world.steps == 1 and not slot.exists()


@pytest.mark.parametrize(
    "value",
    [
        "defaultdict(lambda: 5)",
        "{'on_use': lambda world: 5}",
        "OrderedDict(b=1, a=[2])",
        "{Point(1, 2): {Point(3, 4)}}",
        "np.arange(6).reshape(2, 3).T",
        "[np.float32(0.1), np.bool_(True), float('inf'), 10**30, 1j, b'x', range(3), Path('a/b')]",
        "SimpleNamespace(a=[1])",
        "partial(max, 1)",
        "[Point, int, math.sin]",
        "[Fraction(1, 3), Decimal('0.1'), timedelta(3), date(2020, 1, 2)]",
    ],
)
def test_everyday_values_that_the_script_declares_do_not_stop_a_save(editor, slot, value):
    level = f"""
    import math
    from collections import OrderedDict, defaultdict
    from datetime import date, timedelta
    from decimal import Decimal
    from fractions import Fraction
    from functools import partial
    from pathlib import Path
    from types import SimpleNamespace
    import numpy as np
    @dataclass(frozen=True)
    class Point:
        x: int
        y: int
    @dataclass
    class Holder:
        values: list
    def setup(world):
        world.spawn(Holder([{value}]))
    """
    world = load(editor.write(level))
    every(world, "Holder")[0].values.append(1)
    (first, second), declared = every(reopened(world, slot), "Holder")[0].values, every(world, "Holder")[0].values[0]
    assert second == 1 and type(first) is type(declared)
    assert repr(first) == repr(declared) or "lambda" in value


@pytest.fixture
def quest(editor):
    """A save made in the hall, by a hero who carries things from a module that the hall does not import."""
    keys = "class Metal(Enum):\n    IRON = 1\n@dataclass\nclass Key:\n    metal: Metal\n    cuts: list"
    editor.write(keys, "keys.py")
    editor.write("@dataclass\nclass Bag:\n    things: dict", "bags.py")
    cellar = """
    from bags import Bag
    from keys import Key, Metal
    def setup(world):
        key = Key(Metal.IRON, [3])
        world.spawn(key, Bag({Metal.IRON: key}), name="hero")
    """
    editor.write(cellar, "cellar.py")
    hall = """
    from bags import Bag
    def setup(world):
        world.spawn(name="hero")
    def update(world, dt):
        from keys import Key, Metal
        key = world.get("hero", Key)
        print(key.cuts, key.metal is Metal.IRON, world.get("hero", Bag).things[Metal.IRON] is key)
    """
    editor.write(hall, "hall.py")
    editor.write(hall.replace("from bags", "import keys\n    from bags"), "gate.py")
    world = load(editor.folder / "cellar.py")
    world.change_level("hall.py", keep=["hero"])
    save_game(world, editor.folder / "slot.save")
    return editor.folder


@pytest.mark.parametrize(
    "then",
    ["pass", "save_game(world, 'again.save'); load_game(world, 'again.save')", "world.change_level('gate.py', 'hero')"],
)
def test_data_whose_class_is_not_loaded_is_carried_until_it_is(quest, then):
    code = f"""
    import sys
    load_game(world := load("hall.py"), "slot.save")
    print("keys" in sys.modules)
    {then}
    world.step()
    """
    assert in_a_new_process(code, quest) == ["False", "[3]", "True", "True"]


@pytest.mark.parametrize("made_in", ["setup", "play"])
def test_an_array_and_its_views_still_share_their_numbers(editor, slot, made_in):
    level = f"""
    import numpy as np
    @dataclass
    class Map:
        cells: object = None
        row: object = None
    def setup(world): world.spawn(Map(np.zeros(9).reshape(3, 3) if {made_in == "setup"} else None))
    def update(world, dt):
        map = world.single(Map)
        if world.steps == 1:
            map.cells = np.zeros((3, 3)) if map.cells is None else map.cells
            map.row = map.cells[1, ::-1]
        map.row[0] += 1
    """
    world = load(editor.write(level))
    for _ in range(2):
        world.step(2)
        world = reopened(world, slot)
    world.step()
    assert every(world, "Map")[0].cells.tolist() == [[0, 0, 0], [0, 0, 5], [0, 0, 0]]


def test_a_save_loads_after_play_has_hung_a_joints_far_end_from_its_body(editor, slot):
    script = """
    def setup(world):
        post = world.spawn(Transform(), name="post")
        world.spawn(Mesh.cube(), Body(), Weld(post), name="crate")
    """
    world = editor.start(script)
    world.add("post", Parent("crate"))
    world.add("crate", Material("red"))
    world.step()
    save_game(world, slot)
    load_game(loaded := load(editor.path), slot)
    assert picture_of(loaded) == picture_of(world)
