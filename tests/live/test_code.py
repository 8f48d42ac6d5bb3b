import gc
import importlib
import sys
import threading
import tracemalloc
import weakref
from itertools import pairwise
from statistics import median

import esper
import pytest
from live.editing import every, in_a_new_process, kind, picture_of

from tain import Spin, Transform, load

CAPTURES = {
    "entity": "def push(world, dt): world.get(ball, Transform).x += STEP",
    "component": "def push(world, dt): transform.x += STEP",
    "world": "def push(_, dt): w.get('ball', Transform).x += STEP",
    "default": "def push(world, dt, e=ball): world.get(e, Transform).x += STEP",
    "keyword": "def push(world, dt, *, t=transform): t.x += STEP",
    "container": "found = {'balls': [(ball,)]}\n"
    "    def push(world, dt): world.get(found['balls'][0][0], Transform).x += STEP",
    "method": "get = w.get\n    def push(world, dt): get(ball, Transform).x += STEP",
    "global": "global BALL; BALL = ball\n    def push(world, dt): world.get(BALL, Transform).x += STEP",
    "partial": "import functools; push = functools.partial(lambda t, w, dt: setattr(t, 'x', t.x + STEP), transform)",
    "generator": "def run():\n        while True: w.get(ball, Transform).x += STEP; yield\n"
    "    script = run(); push = lambda w, dt: next(script)",
    "processor": "class Push(esper.Processor):\n        def __init__(self): super().__init__(); self.t = transform\n"
    "        def process(self, dt): self.t.x += STEP\n    push = Push()",
}


@pytest.mark.parametrize("capture", CAPTURES)
def test_a_system_from_setup_still_drives_what_it_captured(editor, capture):
    world = editor.start(
        "STEP = 1\ndef setup(w):\n    # top\n    transform = Transform()\n    ball = w.spawn(transform, name='ball')\n"
        f"    {CAPTURES[capture]}\n    w.add_system(push)\n"
    )
    world.step()
    editor.change("# top", "w.spawn(Transform(), name='other')")
    editor.edit("STEP = 1", "STEP = 10")
    world.step()
    assert (world.get("ball", Transform).x, world.get("other", Transform).x) == (11, 0)


def test_the_levels_systems_are_replaced_and_those_from_outside_stay_after_them(editor):
    world = editor.start("""
        class Plain(esper.Processor):
            def process(self, dt): esper.dispatch_event("ran", "plain1")

        def heard(what): LOG.append(what)

        def setup(w):
            global LOG
            LOG = []
            w.add_system(lambda w, dt: LOG.append("early1"))
            w.add_system(lambda w, dt: w.emit(tuple(LOG)), "late")
            esper.add_processor(Plain())
            esper.set_handler("ran", heard)

        def update(w, dt): LOG.append("update1")
    """)
    world.add_system(lambda w, dt: esper.dispatch_event("ran", "outside"))
    editor.edit('1"', '2"')
    gc.collect()
    world.step()
    assert world.events(tuple) == [("early2", "plain2", "outside", "update2")]
    editor.edit("def update", "def unused")
    world.step()
    assert world.events(tuple) == [("early2", "plain2", "outside")]


def test_a_level_can_remove_a_standard_system_and_give_it_back(editor):
    world = editor.start(
        "from tain.systems.animation.motion import spin\ndef setup(w):\n    w.spawn(Spin(), name='a')  # end"
    )
    editor.edit("  # end", "; w.remove_system(spin)")
    world.step()
    assert world.get("a", Transform).rotation == (0, 0, 0)
    editor.edit("; w.remove_system(spin)", "")
    world.step()
    assert world.get("a", Transform).rotation.y == pytest.approx(1.5)


@pytest.mark.parametrize("options", ["", "(slots=True)", "(frozen=True)"])
def test_a_class_is_edited_while_its_instances_live(editor, options):
    world = editor.start(f"""
        @dataclass{options}
        class Coin:
            worth: int = 1
            old: int = 0
            def value(self): return self.worth

        def setup(w): w.spawn(Coin(), name="declared")
        def update(w, dt): w.emit([coin.value() for _, (coin,) in w.query(Coin) if isinstance(coin, Coin)])
    """)
    world.spawn(kind(world, "Coin")(), name="played")
    editor.change("worth: int = 1", "worth: int = 2")
    editor.change("old: int = 0", "tags: list = field(default_factory=list)")
    editor.edit("return self.worth", "return self.worth * 10")
    declared, played = every(world, "Coin")
    assert declared.tags == played.tags == [] and declared.tags is not played.tags
    assert not hasattr(declared, "old") and not hasattr(played, "old")
    world.step()
    assert world.events(list) == [[20, 10]]


@pytest.mark.parametrize("base", ["Component", "ColumnComponent"])
def test_a_schema_class_is_edited_while_its_instances_live(editor, base):
    world = editor.start(f"""
        class Body({base}):
            old = Vector((1, 2, 3))
            mass = Number(1)
            drag = Number(0)

        def setup(w): w.spawn(Body(), name="declared")
    """)
    body = kind(world, "Body")
    held = world.get(world.spawn(body(drag=7)), body)
    editor.change("old = Vector((1, 2, 3))", "heat = Number(5)")
    editor.edit("mass = Number(1)", "mass = Number(2)")
    world.spawn(body())
    assert [(b.heat, b.mass, b.drag) for _, (b,) in world.query(body)] == [(5, 2, 0), (5, 1, 7), (5, 2, 0)]
    assert held.drag == 7 and not hasattr(held, "old")
    editor.edit("mass = Number(2)", "mass = Number(3)")
    world.spawn(body())
    assert [b.mass for _, (b,) in world.query(body)] == [3, 1, 2, 3]


def test_a_new_field_with_no_default_is_refused_only_for_instances_made_in_play(editor):
    world = editor.start("@dataclass\nclass Coin:\n    a: int\ndef setup(w): w.spawn(Coin(1))")
    editor.change("a: int", "a: int\n    b: int")
    editor.edit("Coin(1)", "Coin(1, 2)")
    world.spawn(kind(world, "Coin")(3, 4))
    editor.change("b: int", "b: int\n    c: int")
    error = editor.refuse("Coin(1, 2)", "Coin(1, 2, 3)")
    assert "Coin.c needs a default" in str(error) and error.source == "class Coin:"
    assert [vars(coin) for coin in every(world, "Coin")] == [{"a": 1, "b": 2}, {"a": 3, "b": 4}]
    assert kind(world, "Coin")(5, 6).b == 6


DOOR = """
    class State(Enum):
        SHUT = 1
        OPEN = 2
        SPARE = 3

    @dataclass
    class Door:
        state: State = State.SHUT
        seen: dict = field(default_factory=dict)

    def setup(w): w.spawn(Door(), Timer(9, Door(State.OPEN)), name="door")

    def update(w, dt):
        door = w.single(Door)
        w.emit((door.state is State.OPEN, State.OPEN in door.seen, w.single(Timer).event.state is State.OPEN))
        door.state, door.seen[State.OPEN] = State.OPEN, 1
"""


@pytest.mark.parametrize(
    ("old", "new"), [("SHUT = 1", "AJAR = 0\n    SHUT = 1"), ("2", "20"), ("SPARE = 3", ""), ("9", "8")]
)
def test_enum_members_match_by_name(editor, old, new):
    world = editor.start(DOOR)
    world.step()
    editor.edit(old, new)
    world.step()
    assert world.events(tuple) == [(True, True, True)]


def test_removing_an_enum_member_in_use_refuses_the_save(editor):
    world = editor.start(DOOR)
    world.step()
    before = picture_of(world)
    error = editor.refuse("OPEN", "WIDE")
    assert "State.OPEN" in str(error) and error.source == "class State(Enum):"
    assert picture_of(world) == before
    editor.live.restart()
    assert editor.live.error is None and world.steps == 0


@pytest.mark.parametrize(
    "kind_of_value", ["@dataclass(frozen=True)\nclass Mode:\n    n: int", "class Mode(Enum):\n    A, B = 1, 2"]
)
def test_a_constant_that_is_also_a_component_stays_what_it_is(editor, kind_of_value):
    world = editor.start(f"""{kind_of_value}
EASY, HARD = Mode(1), Mode(2)
def setup(w): w.spawn(EASY, name="game")  # end
def update(w, dt): w.emit((w.single(Mode) == EASY, w.single(Mode) == HARD)); w.add("game", HARD)
""")
    world.step()
    editor.edit("# end", "# edited")
    world.step()
    assert world.events(tuple) == [(False, True)]


def test_a_class_that_files_itself_away_is_still_the_same_class(editor):
    world = editor.start("""
        KINDS = []
        class Enemy:
            def __init_subclass__(cls): KINDS.append(cls)
        class Bat(Enemy): pass
        def setup(w): w.spawn(KINDS[0]())  # end
        def update(w, dt): w.spawn(KINDS[0]()); w.emit(len(w.query(Bat)))
    """)
    editor.edit("# end", "# edited")
    world.step()
    assert world.events(int) == [2]


def test_a_failed_save_leaves_the_classes_as_they_were(editor):
    world = editor.start("class Coin:\n    def worth(self): return 1\ndef setup(w):\n    w.spawn(Coin())  # end")
    editor.change("return 1", "return 2")
    editor.refuse("  # end", "; 1 / 0")
    assert every(world, "Coin")[0].worth() == 1


def test_a_function_held_by_a_component_is_the_new_one(editor):
    world = editor.start("""
        @dataclass
        class Brain:
            think: object
        def chase(): return 1
        def setup(w): w.spawn(Brain(chase))
    """)
    world.spawn(kind(world, "Brain")(every(world, "Brain")[0].think))
    editor.edit("return 1", "return 2")
    assert [brain.think() for brain in every(world, "Brain")] == [2, 2]


def test_the_function_that_play_chose_stays_chosen(editor):
    world = editor.start("""
        @dataclass
        class Brain:
            think: object
        def idle(): return 0
        def chase(): return 1
        def setup(w): w.spawn(Brain(idle))
        def update(w, dt): w.single(Brain).think = chase
    """)
    world.step()
    whole = editor.path.read_text()
    editor.save("def setup(w): pass")
    editor.path.write_text(whole.replace("return 1", "return 2"))
    editor.taken()
    assert every(world, "Brain")[0].think() == 2


@pytest.mark.parametrize("worth", ["value", "lambda: value()", "partial(value)", "Machine(value)"])
def test_coins_that_hold_code_keep_their_identity_and_take_the_new_code(editor, worth):
    world = editor.start(f"""
        from functools import partial
        @dataclass
        class Coin:
            worth: object
        class Machine:
            def __init__(self, run): self.run = run
            def __call__(self): return self.run()
        def value(): return 10
        def setup(w):
            for x in range(1, 4): w.spawn(Coin({worth}), Transform((x, 0, 0)))
    """)
    world.despawn(world.entities()[1])
    editor.change("return 10", "return 20")
    editor.edit("range(1, 4)", "range(0, 4)")
    coins = world.query(kind(world, "Coin"), Transform)
    assert {place.x: coin.worth() for _, (coin, place) in coins} == {0: 20, 1: 20, 3: 20}


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("rules.py", "from rules import SPEED"),
        ("parts/rules.py", "from parts.rules import SPEED"),
        ("wave.py", "from wave import SPEED"),
    ],
)
def test_modules_beside_a_level_reload(editor, file, line):
    editor.write("SPEED = 1", file)
    world = editor.start(f"{line}\ndef setup(w): w.spawn(Spin(SPEED))")
    editor.edit("1", "2", file)
    assert world.single(Spin).speed == 2
    assert not list(editor.folder.rglob("*.pyc"))
    assert not hasattr(importlib.import_module("wave"), "SPEED")


def test_a_module_imported_inside_update_reloads(editor):
    editor.write("SPEED = 1", "rules.py")
    world = editor.start("def setup(w): pass\ndef update(w, dt):\n    import rules\n    w.emit(rules.SPEED)")
    for speed in (1, 2):
        world.step()
        assert world.events(int) == [speed]
        editor.edit(str(speed), str(speed + 1), "rules.py")


def test_two_levels_each_have_their_own_rules(editor):
    level = (
        "import rules\ndef setup(w): pass\ndef update(w, dt):\n    import rules as again\n    w.emit(again.N + rules.N)"
    )
    for number in (1, 2):
        editor.write(f"N = {number}", f"{number}/rules.py")
    worlds = [load(editor.write(level, f"{number}/level.py")) for number in (1, 2)]
    for world in worlds:
        world.step()
    assert [world.events(int) for world in worlds] == [[2], [4]]


@pytest.mark.parametrize("import_first", [True, False])
def test_a_test_that_imports_a_module_finds_the_levels_components(editor, monkeypatch, import_first):
    editor.write("@dataclass\nclass Coin:\n    worth: int = 1", "coin_rules.py")
    monkeypatch.syspath_prepend(editor.folder)
    monkeypatch.delitem(sys.modules, "coin_rules", raising=False)
    early = importlib.import_module("coin_rules") if import_first else None
    world = editor.start("from coin_rules import Coin\ndef setup(w): w.spawn(Coin())")
    coin = (early or importlib.import_module("coin_rules")).Coin
    assert world.single(coin).worth == load(editor.path).single(coin).worth == 1
    editor.edit("= 1", "= 2\n    rare: bool = False", "coin_rules.py")
    assert world.single(coin) == coin(2, False)


def test_an_imported_class_is_still_found_after_another_game_has_used_its_modules_name(editor, monkeypatch):
    for game in ("ours", "theirs"):
        editor.write("@dataclass\nclass Gem:\n    worth: int = 1", f"{game}/gem_rules.py")
        editor.write("from gem_rules import Gem\ndef setup(w): w.spawn(Gem())", f"{game}/level.py")
    monkeypatch.syspath_prepend(editor.folder / "ours")
    gem = importlib.import_module("gem_rules").Gem
    load(editor.folder / "theirs/level.py")
    assert load(editor.folder / "ours/level.py").single(gem).worth == 1


def test_a_dropped_world_is_freed(editor):
    editor.write(
        "def setup(w):\n    class P(esper.Processor):\n        def process(self, dt): w.time\n    w.add_system(P())"
    )
    world = weakref.ref(load(editor.path))
    gc.collect()
    assert world() is None and esper.list_worlds() == ["default"]


def test_nothing_piles_up_over_200_reloads(editor):
    world = editor.start("""
        class State(Enum):
            A = 0.5

        @dataclass
        class Coin:
            state: State = State.A

        def heard(): pass

        def setup(w):
            for i in range(20): w.spawn(Coin(), Mesh.cube(), Spin(i))
            w.add_system(lambda w, dt: None)
            w.add_system(lambda w, dt: None, "frame")
            esper.set_handler("ran", heard)

        def update(w, dt): w.query(Coin)
    """)

    def counts():
        with world.active():
            handlers = len(esper.event_registry["ran"])
        return len(world.systems()), handlers, threading.active_count(), len(world.entities())

    def reload(turns):
        for turn in turns:
            editor.edit(f"{turn}.5", f"{turn + 1}.5")
            world.step()
        # CPython's cache of attribute lookups keeps up to 4,096 names alive, and `ast` makes new ones as it visits.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    reload([0])
    first = counts()
    reload(range(1, 130))
    tracemalloc.start()
    try:
        sizes = [reload(range(start, end)) for start, end in pairwise([130, 140, 160, 180, 200])]
    finally:
        tracemalloc.stop()
    assert counts() == first
    # A leak shows in every 20 reloads. Python's table of interned names is made anew in one of them at most.
    assert median(late - early for early, late in pairwise(sizes)) < 20_000


def test_a_package_of_an_environment_beneath_this_one_is_a_library(tmp_path):
    (tmp_path / "site-packages").mkdir()
    (tmp_path / "site-packages" / "beneath.py").write_text("class Handle:\n    pass\n")
    code = """
    import site
    site.addsitedir("site-packages")
    import beneath
    from tain.core.libraries import is_own
    print(is_own(beneath.Handle))
    """
    assert in_a_new_process(code, tmp_path) == ["False"]
