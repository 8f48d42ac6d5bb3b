"""Keep: a live value goes into the argument that declares it, and nothing else in the file changes."""

import textwrap

import numpy as np
import pytest
from live.editing import every, kind, source

from tain import (
    Camera,
    Collider,
    Color,
    LevelError,
    LiveLevel,
    Material,
    Mesh,
    Parent,
    Spin,
    Text,
    Texture,
    Transform,
    Vec3,
    load,
)

CLASSES = """
import numpy as np
import tain
import tain as engine
from dataclasses import replace
from enum import Flag as Bits, auto
from functools import partial
from typing import NamedTuple
from tain import Transform as T

class Kind(Enum):
    ORC = 1
    ELF = 2

class Can(Bits):
    SWIM = auto()
    FLY = auto()

class Span(NamedTuple):
    low: int
    high: int

@dataclass
class Stats:
    hp: int = 10
    speed: float = 1.0

@dataclass
class Foe:
    name: str = "foe"
    kind: Kind = Kind.ORC
    stats: Stats = field(default_factory=Stats)
    home: Vec3 = Vec3()
    loot: list = field(default_factory=list)
    prices: dict = field(default_factory=dict)
    can: Can = Can.SWIM
    span: Span = Span(0, 1)
    reach: float = 2

    @classmethod
    def grunt(cls, name, reach=1):
        return cls(name, Kind.ELF, reach=reach)

class Plain:
    def __init__(self, hp=3):
        self.hp, self.hidden = hp, 0

SPEED, GOLD = 3, Material("gold")

def setup(world):
"""


def start(editor, body):
    return editor.start(CLASSES + textwrap.indent(textwrap.dedent(body).strip(), "    ") + "\n")


def named(editor, name):
    """A class of the level's, or a value made with them."""
    return eval(name, vars(editor.live.world.level.program.modules["level"]))


def keep(editor, component, field, value, entity="it"):
    component = named(editor, component) if isinstance(component, str) else component
    setattr(editor.live.world.get(entity, component), field, value(editor) if callable(value) else value)
    return editor.live.write_back(entity, component, field)


def of(text):
    return lambda editor: named(editor, text)


def noisy(*numbers):
    return np.float32(numbers).tolist()


ARGUMENTS = [
    ("Transform((1, 2, 3))", Transform, "position", (1, 2.5, -4), "Transform((1, 2.5, -4))"),
    (
        "Transform( position = [1.0,2.0,3.0] )",
        Transform,
        "position",
        (7, 2, 3),
        "Transform( position = [7.0,2.0,3.0] )",
    ),
    ("T((0, 0, 0))", Transform, "position", noisy(0.3, 1e-8, 1000.1), "T((0.3, 0, 1000.1))"),
    ("T((0, 0, 0))", Transform, "position", (0.1 + 0.2, 1.23456789, -0.0), "T((0.3, 1.2346, 0))"),
    ("engine.Transform(Vec3(1, 2, 3))", Transform, "position", (1, 5, 3), "engine.Transform(Vec3(1, 5, 3))"),
    ("tain.Transform(Vec3(y=2))", Transform, "position", (4, 1, 6), "tain.Transform(Vec3(y=1, x=4, z=6))"),
    ("T(np.array([1, 2, 3]))", Transform, "position", (1, 2, 9), "T(np.array([1, 2, 9]))"),
    ("T((SPEED / 7, 0x10, - 2))", Transform, "position", noisy(3 / 7, 16, 1), "T((SPEED / 7, 0x10, 1))"),
    ("T((1, 2, 3))", Transform, "y", 8, "T((1, 8, 3))"),
    ("T()", Transform, "scale", 2, "T(scale=2)"),
    ("T(scale=2)", Transform, "scale", (1, 2, 3), "T(scale=(1, 2, 3))"),
    ("T(scale=(1, 2, 3))", Transform, "scale", 2, "T(scale=(2, 2, 2))"),
    ("T(((1, 2, 3)),)", Transform, "rotation", (0, 100, 0), "T(((1, 2, 3)), rotation=(0, 100, 0),)"),
    ("T((1, 2, 3), None)", Transform, "rotation", (0, 45, 0), "T((1, 2, 3), (0, 45, 0))"),
    ("T((0, 0, 5), look_at=(0, 0, 0))", Transform, "look_at", (1, 0, 0), "T((0, 0, 5), look_at=(1, 0, 0))"),
    ("T((0, 0, 5), look_at=(0, 0, 0))", Transform, "rotation", (0, 9, 5), "T((0, 0, 5), rotation=(0, 9, 5))"),
    ("T((0, 0, 5), (0, 9, 0), 1, (0, 0, 0))", Transform, "rotation", (0, 9, 0), "T((0, 0, 5), (0, 9, 0), 1, None)"),
    ("Mesh.cube()", Transform, "position", (1, 2, 3), "Mesh.cube(), Transform(position=(1, 2, 3))"),
    ("Material('#A0B0C0')", Material, "color", (1, 0.5, 0), "Material('#FF8000')"),
    ('Material("#abc")', Material, "color", "#ff8800", 'Material("#f80")'),
    ('Material("red")', Material, "color", "#000080", 'Material("navy")'),
    ('Material("red")', Material, "color", "#123456", 'Material("#123456")'),
    ("Material((1, 0, 0))", Material, "color", noisy(1, 0.2, 0.7), "Material((1, 0.2, 0.7))"),
    ("Material(Color(1, 0, 0))", Material, "color", (1, 1, 0), "Material(Color(1, 1, 0))"),
    ("Material()", Material, "emissive", "#102030", 'Material(emissive="#102030")'),
    ("Material()", Material, "alpha", "blend", 'Material(alpha="blend")'),
    ("Material(unlit=True)", Material, "unlit", False, "Material(unlit=False)"),
    ("partial(Material, 'red')(opacity=1)", Material, "opacity", 0.5, "partial(Material, 'red')(opacity=0.5)"),
    ("Spin(-90)", Spin, "speed", 6.674e-11, "Spin(6.674e-11)"),
    ("Camera(ortho_height=4)", Camera, "ortho_height", None, "Camera(ortho_height=None)"),
    ("Text('é')", Text, "text", 'it\'s {x} "\\\n"); ü#', "Text('it\\'s {x} \"\\\\\\n\"); ü#')"),
    ("Text(r'''a#''' 'b')", Text, "text", "c", "Text('c')"),
    ("Foe('a', Kind.ORC)", "Foe", "kind", of("Kind.ELF"), "Foe('a', Kind.ELF)"),
    ("Foe()", "Foe", "kind", of("Kind.ELF"), "Foe(kind=Kind.ELF)"),
    ("Foe(can=Can.FLY)", "Foe", "can", of("Can.SWIM | Can.FLY"), "Foe(can=Can.SWIM | Can.FLY)"),
    ("Foe(reach=2)", "Foe", "reach", 3.0, "Foe(reach=3.0)"),
    ("Foe(stats=Stats(SPEED))", "Foe", "stats", of("Stats(3, 2.5)"), "Foe(stats=Stats(SPEED, speed=2.5))"),
    ("Foe()", "Foe", "stats", of("Stats(hp=4)"), "Foe(stats=Stats(hp=4))"),
    ("Foe()", "Foe", "home", Vec3(1.0, 2.5, 3.0), "Foe(home=Vec3(1, 2.5, 3))"),
    ("Foe(span=Span(1, high=2))", "Foe", "span", of("Span(1, 5)"), "Foe(span=Span(1, high=5))"),
    ("Foe(loot=['a', SPEED])", "Foe", "loot", ["b", 3, 0.5], "Foe(loot=['b', SPEED, 0.5])"),
    ("Foe(loot=[1, 2])", "Foe", "loot", of("[Kind.ELF]"), "Foe(loot=[Kind.ELF])"),
    ("Foe(prices={1: 2})", "Foe", "prices", {1: 3, 2: (4,)}, "Foe(prices={1: 3, 2: (4,)})"),
    ("Foe.grunt('a')", "Foe", "name", "b", "Foe.grunt('b')"),
    ("Foe.grunt('a')", "Foe", "reach", 4, "Foe.grunt('a', reach=4)"),
    ("replace(Foe(), name='a')", "Foe", "reach", 4, "replace(Foe(), name='a', reach=4)"),
    ("Plain()", "Plain", "hp", 4, "Plain(hp=4)"),
    ("Mesh.cube(), Body()", Collider, "layer", "a", 'Mesh.cube(), Body(), Collider(layer="a")'),
]


@pytest.mark.parametrize(("old", "component", "field", "value", "new"), ARGUMENTS)
def test_only_the_argument_changes(editor, old, component, field, value, new):
    start(editor, f'"""Ünïcode first."""; world.spawn({old}, name="it")  # a comment (with, marks)')
    before = editor.path.read_text(encoding="utf-8")
    keep(editor, component, field, value)
    assert editor.path.read_text(encoding="utf-8") == before.replace(f"spawn({old},", f"spawn({new},")
    assert editor.live.poll() and editor.live.error is None
    editor.live.undo_write_back()
    assert editor.path.read_text(encoding="utf-8") == before


LAYOUTS = [
    ("Spin(\n    9,  # fast, (very)\n)", "Spin(\n    9,  # fast, (very)\n    axis=(1, 0, 0),\n)"),
    ("Spin(\n\t9  # fast, (very)\n)", "Spin(\n\t9,  # fast, (very)\n\taxis=(1, 0, 0)\n)"),
    ("Spin(\n  (9))", "Spin(\n  (9), axis=(1, 0, 0))"),
    ("Spin(\n  speed=9)", "Spin(\n  speed=9,\n  axis=(1, 0, 0))"),
    ("Spin(9  # a, b\n     )", "Spin(9, axis=(1, 0, 0)  # a, b\n     )"),
    ("Spin(\n  9\n  # , speed=3,\n)", "Spin(\n  9,\n  axis=(1, 0, 0)\n  # , speed=3,\n)"),
    ("Spin(axis=(\n  0,  # x\n  0,  # y\n  1,\n))", "Spin(axis=(\n  1,  # x\n  0,  # y\n  0,\n))"),
    ("(tain\n  .Spin\n  (9))", "(tain\n  .Spin\n  (9, axis=(1, 0, 0)))"),
    ("Spin \\\n  (9)", "Spin \\\n  (9, axis=(1, 0, 0))"),
]


@pytest.mark.parametrize(("old", "new"), LAYOUTS)
def test_an_added_argument_follows_the_layout(editor, old, new):
    script = 'import tain\ndef setup(world):\n    spin = {}\n    world.spawn(spin, name="it")\n'
    editor.start(script.format(old))
    keep(editor, Spin, "axis", (1, 0, 0))
    assert editor.path.read_text(encoding="utf-8") == source(script.format(new))


HELPERS = """
    def paint(color, **more):
        return Material(color, **more)

    def crate(at, color="tan", *extras):
        return world.spawn(Mesh.cube(), Transform(at), paint(color), *extras)

    def lamp():
        pose = Transform((0, 3, 0))
        return world.spawn(pose, name="lamp")

    first = crate((1, 0, 0))
    second = crate((2, 0, 0), "red", Spin(5))
    lamp()
    world.add("lamp", Spin(6))
    world.add(entity="lamp", component=paint("blue"))
    esper.add_component(esper.create_entity(Transform((7, 7, 7))), Spin(7))
    world.spawn(
        Mesh.cube(),  # the child
        Parent("lamp"),
        name="child",
    )
    for tint in (Material("#111"), Material("#222")):
        world.spawn(Mesh.cube(), tint)
"""


@pytest.mark.parametrize(
    ("entity", "component", "field", "value", "old", "new"),
    [
        (2, Transform, "position", (2, 5, 0), "crate((2, 0, 0)", "crate((2, 5, 0)"),
        (1, Material, "color", "#123456", "crate((1, 0, 0))", 'crate((1, 0, 0), color="#123456")'),
        (2, Spin, "speed", 1, "Spin(5)", "Spin(1)"),
        (3, Transform, "position", (0, 4, 0), "(0, 3, 0)", "(0, 4, 0)"),
        (3, Spin, "speed", 1, "Spin(6)", "Spin(1)"),
        (3, Material, "opacity", 0.5, 'paint("blue")', 'paint("blue", opacity=0.5)'),
        (4, Transform, "position", (7, 1, 7), "(7, 7, 7)", "(7, 1, 7)"),
        (4, Spin, "speed", 1, "Spin(7)", "Spin(1)"),
        (5, Transform, "position", (0, 1, 0), '"lamp"),\n', '"lamp"),\n        Transform(position=(0, 1, 0)),\n'),
        (5, Parent, "entity", 1, None, None),
        (7, Material, "color", "#333", "#222", "#333"),
    ],
)
def test_a_value_is_followed_to_the_call_that_gives_it(editor, entity, component, field, value, old, new):
    start(editor, HELPERS)
    before = editor.path.read_text(encoding="utf-8")
    if old is None:
        with pytest.raises(LevelError, match="has no name to write"):
            keep(editor, component, field, value, entity)
    else:
        keep(editor, component, field, value, entity)
        assert before.count(old) == 1 and editor.path.read_text(encoding="utf-8") == before.replace(old, new)


REFUSALS = [
    ("world.spawn(Spin(SPEED), name='it')  #!", Spin, "speed", "`SPEED` is a named value"),
    ("world.spawn(Spin(\n  SPEED * 2,  #!\n), name='it')", Spin, "speed", "`SPEED * 2` is an expression"),
    ("world.spawn(T((1, abs(2), 3)), name='it')  #!", Transform, "y", "`abs(2)` is an expression"),
    ("world.spawn(Spin(*[1]), name='it')  #!", Spin, "speed", "may come from `*[1]`"),
    ("world.spawn(Spin(**{'speed': 1}), name='it')  #!", Spin, "speed", "may come from `**"),
    ("for name in ('a', 'it'):\n  world.spawn(Spin(1), name=name)  #!", Spin, "speed", "runs 2 times: it is in a loop"),
    ("[world.spawn(Mesh.cube(), name=n) for n in ('a', 'it')]  #!", Transform, "y", "runs 2 times"),
    ("def f(n): world.spawn(Spin(1), name=n)  #!\nf('a')\nf('it')", Spin, "speed", "for several entities"),
    ("def f(s):\n  for n in ('a', 'it'): world.spawn(Spin(s), name=n)  #!\nf(1)", Spin, "speed", "runs 2 times"),
    ("def f(s):\n  world.spawn(Spin(s), name='it')  #!\n  world.spawn(Spin(s))\nf(1)", Spin, "speed", "`s` is a named"),
    ("s = Spin(1)  #!\nworld.spawn(s)\nworld.spawn(s, name='it')", Spin, "speed", "shared by several entities"),
    ("s = Spin(1)  #!\nworld.spawn(s, name='it')\nworld.add(world.spawn(), s)", Spin, "speed", "shared by several"),
    ("s = Foe()  #!\nworld.spawn(s, name='it')\nworld.spawn(s)", "Foe", "reach", "shared by several"),
    ("t = T((1, 2, 3))\nt.y = 2  #!\nworld.spawn(t, name='it')", Transform, "y", "later in setup"),
    ("world.spawn(Spin(1), name='it')\nworld.get('it', Spin).speed += 1  #!", Spin, "speed", "later in setup"),
    ("world.spawn(Mesh.cube(), name='it')\nworld.get('it', T).teleport((1, 1, 1))  #!", Transform, "y", "later in"),
    ("s = Spin(1)\nsetattr(s, 'speed', 2)\nworld.spawn(s, name='it')  #!", Spin, "speed", "set again later in setup"),
    ("world.spawn(T(), Orbit(), name='it')  #!", Transform, "y", "Orbit sets its position"),
    ("world.spawn(Plain(), name='it')  #!", "Plain", "hidden", "`Plain` takes no argument named hidden"),
]


@pytest.mark.parametrize(("body", "component", "field", "reason"), REFUSALS)
def test_a_refusal_gives_the_reason_and_the_line(editor, body, component, field, reason):
    start(editor, body)
    before = editor.path.read_text(encoding="utf-8")
    line = before[: before.index("#!")].count("\n") + 1
    with pytest.raises(LevelError) as refusal:
        keep(editor, component, field, 77)
    assert reason in str(refusal.value) and f"level.py, line {line}:" in str(refusal.value)
    assert (refusal.value.path, refusal.value.line) == (editor.path, line)
    found = editor.live.source_of("it", named(editor, component) if isinstance(component, str) else component, field)
    assert (found.path, found.line, found.changed) == (editor.path, line, True) and reason in found.problem
    assert editor.path.read_text(encoding="utf-8") == before and editor.live.error is None


def test_one_of_thousands_is_refused_with_no_run_of_setup(editor, capsys):
    start(editor, "print('setting up')\nfor _ in range(1001): world.spawn(Spin(1))")
    assert "makes 1001 entities" in editor.live.source_of(7, Spin, "speed").problem
    assert capsys.readouterr().out.count("setting up") == 1


def test_a_watched_setup_has_a_time_limit_of_its_own(editor, monkeypatch):
    start(editor, "world.spawn(spin := Spin(1), name='it')\nimport time; time.sleep(0.2)\nwhile spin.speed > 5: pass")
    monkeypatch.setattr("tain.live.live_level.SETUP_SECONDS", 0.01)
    assert editor.live.source_of("it", Spin, "speed").problem is None
    monkeypatch.setattr("tain.live.live_level.WATCHED_SECONDS", 0.01)
    with pytest.raises(LevelError, match="ran for too long"):
        keep(editor, Spin, "speed", 6)
    assert "Spin(1)" in editor.path.read_text(encoding="utf-8")


def test_a_models_part_is_refused_and_the_model_itself_is_kept(editor):
    (editor.folder / "sail.obj").write_text("o Sail\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    world = start(editor, "world.spawn(Model('sail.obj'), Material('red'), name='it')")
    entities = world.entities()
    assert "part of a model" in editor.live.source_of(entities[-1], Transform, "position").problem
    keep(editor, Material, "color", "blue")
    keep(editor, "Model", "fit", 2)
    assert "Model('sail.obj', fit=2), Material('blue')," in editor.path.read_text(encoding="utf-8")
    assert editor.live.poll() and world.entities() == entities


def test_what_play_made_has_no_line(editor):
    world = start(editor, "world.spawn(Mesh.cube(), name='it')")
    world.add("it", Spin())
    with pytest.raises(LevelError, match="added in play"):
        editor.live.write_back("it", Spin, "speed")
    with pytest.raises(LevelError, match="spawned in play"):
        editor.live.write_back(world.spawn(Mesh.cube()), Transform, "position")
    with pytest.raises(LevelError, match="Did you mean 'position'"):
        editor.live.write_back("it", Transform, "postion")
    with pytest.raises(LevelError, match="takes no argument named geometry"):
        editor.live.write_back("it", Mesh, "geometry")


def test_a_change_that_the_script_would_undo_or_fail_on_is_not_written(editor):
    start(editor, "s = Spin(1)\nassert s.speed < 50\nsetattr(s, 'speed', min(s.speed, 9))\nworld.spawn(s, name='it')")
    before = editor.path.read_text(encoding="utf-8")
    with pytest.raises(LevelError, match="something changes it later"):
        keep(editor, Spin, "speed", 20)
    with pytest.raises(LevelError, match="with that value the level fails: AssertionError"):
        keep(editor, Spin, "speed", 60)
    assert editor.path.read_text(encoding="utf-8") == before and editor.live.error is None


def test_asking_leaves_the_game_and_its_classes_alone(editor):
    world = start(editor, "world.spawn(Foe.grunt('a'), Spin(5), name='it')")
    world.run(1)
    foe, before, grunt = every(world, "Foe")[0], (world.stamps(), world.next_id), kind(world, "Foe").grunt.__code__
    found = editor.live.source_of("it", Spin, "speed")
    assert (found.problem, found.changed) == (None, False)
    assert (world.stamps(), world.next_id) == before and world.get("it", type(foe)) is foe
    assert type(foe).grunt.__code__ is grunt and not editor.live.poll()


def test_a_value_that_is_as_declared_writes_nothing(editor):
    start(editor, "world.spawn(Mesh.cube(), Spin(SPEED), name='it')")
    before = editor.path.read_text(encoding="utf-8")
    editor.live.write_back("it", Transform, "position")
    assert editor.path.read_text(encoding="utf-8") == before and editor.live.write_backs == 0
    assert "named value" in editor.live.source_of("it", Spin, "speed").problem


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("from tain import Mesh", "from tain import Mesh, Transform"),
        ("from tain import Mesh, World  # few", "from tain import Mesh, Transform, World  # few"),
        ("from tain import (\n    Mesh,\n)", "from tain import (\n    Mesh,\n    Transform,\n)"),
        ("from tain import (\n    Mesh,\n    load)", "from tain import (\n    Mesh,\n    Transform,\n    load)"),
    ],
)
def test_an_implied_component_is_imported(tmp_path, old, new):
    path = tmp_path / "level.py"
    path.write_text(f"{old}\ndef setup(world):\n    world.spawn(Mesh.cube())\n")
    with LiveLevel(path) as live:
        live.world.get(1, Transform).scale = 2
        live.write_back(1, Transform, "scale")
    assert (
        path.read_text(encoding="utf-8")
        == f"{new}\ndef setup(world):\n    world.spawn(Mesh.cube(), Transform(scale=2))\n"
    )


def test_a_texture_is_written_as_its_path(editor):
    from PIL import Image

    for name in ("a.png", "b.png"):
        Image.new("RGB", (2, 2)).save(editor.folder / name)
    start(editor, "world.spawn(Material(texture='a.png', normal_map=Texture('a.png', repeat=2)), name='it')")
    keep(editor, Material, "texture", editor.folder / "b.png")
    keep(editor, Material, "normal_map", Texture(editor.folder / "a.png", repeat=(3, 4)))
    assert "Material(texture='b.png', normal_map=Texture('a.png', repeat=(3, 4)))" in editor.path.read_text(
        encoding="utf-8"
    )
    with pytest.raises(LevelError, match="cannot be written as a literal"):
        keep(editor, Material, "texture", np.zeros((2, 2, 3)))
    assert load(editor.path).get("it", Material).color == Color(1, 1, 1)
