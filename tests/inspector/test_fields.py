"""The controls of fields, worked with the mouse and the keys."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from fonts import needs_fonts_for
from live.editing import every, picture_of
from PIL import Image

import tain
from tain import Camera, Collider, Component, Material, Parent, Text, Transform, Vec3
from tain.inspector.changes import Place
from tain.inspector.controls import Controls
from tain.inspector.lettering import Lettering
from tain.inspector.specs import spec_of
from tain.playing.adjustments import fields_in

TALL = {"size": (700, 1000)}
OWN = """
    class Mood(Enum):
        CALM = 1
        ANGRY = 2

    @dataclass(frozen=True)
    class Stats:
        luck: int = 3

    class Spot(NamedTuple):
        name: str
        far: float

    @dataclass
    class Enemy:
        speed: float = 2
        lives: int = 3
        awake: bool = False
        mood: Mood = Mood.CALM
        side: Literal["left", "a##b"] = "left"
        courage: Annotated[float, Number(low=0, high=1)] = 0.5
        home: Vec3 = Vec3(1, 2, 3)
        skin: str = "#ff0000"
        words: "str" = "hi"
        prey: "Entity | None" = None
        wait: Optional[float] = None
        odd: "NoSuchClass" = 1.5
        stats: Stats = Stats()
        bag: list = field(default_factory=lambda: [1, Spot("well", 2.0)])

    def setup(world):
        world.spawn(Enemy(), name="orc")
        world.spawn(Stats(), name="elf")
"""


def control_of(kind, name, value):
    control = Controls(None, None).control_for(value, spec_of(kind, name))
    return control and control.__name__


def test_each_field_gets_the_control_of_its_type():
    assert [control_of(Camera, name, getattr(Camera(), name)) for name in ("fov", "active", "tone_map", "hides")] == [
        "_number",
        "_checkbox",
        "_choice",
        "_entity",
    ]
    assert (spec_of(Camera, "fov").high, spec_of(Camera, "ortho_height").kind) == (179, float)
    assert control_of(Material, "texture", None) == "_file" and control_of(Collider, "size", None) == "_nothing"


def test_every_field_of_the_engines_components_has_a_control():
    kinds = [
        each for each in map(vars(tain).get, tain.__all__) if isinstance(each, type) and issubclass(each, Component)
    ]
    defaults = [
        (kind, name, value) for kind in kinds for name, value in kind._defaults.items() if name in kind._arguments
    ]
    given = [each for each in defaults if each[1] not in each[0]._required and each[1] != "quaternion"]
    assert len(given) > 200 and [each for each in given if not control_of(*each)] == []
    assert fields_in(Transform()) == ["position", "rotation", "scale"]


def test_a_users_dataclass_is_edited_by_its_types(bench):
    bench = bench(OWN, **TALL)
    bench.select("orc")
    (orc,) = every(bench.world, "Enemy")
    for name, text in {"speed": "2.7", "lives": "9", "words": "50% ##x 猫", "skin": "#00ff80", "prey": "elf"}.items():
        bench.enter(text, "Enemy", name)
    bench.enter("0.1", "Enemy", "home")
    bench.click(*bench.control("Enemy", "awake", share=0.05))
    bench.click(*bench.control("Enemy", "wait"))
    bench.click(*bench.control("Enemy", "courage", share=0.99))
    for name in ("mood", "side"):
        x, y = bench.control("Enemy", name)
        bench.click(x, y)
        bench.frames()
        bench.click(x, y + 46)
    assert (orc.speed, orc.lives, orc.words, orc.skin) == (2.7, 9, "50% ##x 猫", "#00ff80")
    assert (orc.awake, orc.wait, orc.courage, orc.mood.name, orc.side) == (True, 1.0, 1.0, "ANGRY", "a##b")
    assert repr(orc.prey) == repr(bench.world.entity("elf")) and repr(orc.home) == repr(Vec3(1, 0.1, 3))
    bench.click(*bench.control("Enemy", "wait", share=0.97))
    assert orc.wait is None


def test_parts_of_containers_and_of_frozen_objects_can_be_set(bench):
    bench = bench(OWN, **TALL)
    bench.select("orc")
    (orc,) = every(bench.world, "Enemy")
    bag = orc.bag
    for row in (("bag",), ("bag", 1), ("stats",)):
        bench.click(*bench.control("Enemy", *row))
    bench.enter("7", "Enemy", "stats", "luck")
    bench.enter("4.5", "Enemy", "bag", 1, "far")
    assert orc.stats.luck == 7 and orc.bag is bag and repr(bag) == "[1, Spot(name='well', far=4.5)]"
    bench.select("elf")
    bench.enter("5", "Stats", "luck")
    assert [each.luck for each in every(bench.world, "Stats")] == [5]


def test_a_refused_value_is_shown_and_changes_nothing(bench):
    bench = bench("def setup(world): world.spawn(Parent(world.spawn(name='rig')), Camera(), name='eye')", **TALL)
    bench.select("eye")
    before, eye = picture_of(bench.world), bench.world.entity("eye")
    refusals = [
        (Camera, "near", "500", "must be more than"),
        (Camera, "exposure", "-1", "at least 0"),
        (Camera, "hides", "nobody", "no entity is named 'nobody'"),
        (Parent, "entity", "eye", "cycle"),
    ]
    for kind, name, text, reason in refusals:
        bench.enter(text, kind.__name__, name)
        assert reason in bench.changes.trouble(Place(eye, kind, (name,)))
    assert picture_of(bench.world) == before and not bench.changes.unkept
    assert (np.abs(bench.picture() - (255, 138, 128)).max(2) < 30).sum() > 100
    bench.enter("0.5", "Camera", "near")
    assert bench.changes.trouble(Place(eye, Camera, ("near",))) is None


def test_a_colour_and_a_texture_show_at_once(bench, tmp_path):
    Image.new("RGB", (2, 2), "#00ffff").save(tmp_path / "ice ü.png")
    bench = bench("def setup(world): world.spawn(Material('red', unlit=True), Mesh.cube(), name='box')", **TALL)
    bench.select("box")
    bench.enter("#ffff00", "Material", "color")
    assert tuple(bench.picture()[600, 280]) == (255, 255, 0)
    bench.enter("ice ü.png", "Material", "texture")
    assert tuple(bench.picture()[600, 280]) == (0, 255, 0)
    bench.enter("missing.png", "Material", "texture")
    assert "no such file" in bench.changes.trouble(Place(bench.stage.selected, Material, ("texture",)))


def test_a_drag_gives_a_short_number_and_is_undone_whole(bench):
    bench = bench("def setup(world): world.spawn(Transform((0.1, 1 / 3, 0)), name='spot')", **TALL)
    bench.select("spot")
    x, y = bench.control("Transform", "position", share=0.15)
    bench.drag((x, y), (x + 10, y), (x + 25, y), (x + 41, y))
    spot = bench.world.get("spot", Transform)
    assert spot.x > 0.3 and spot.x == round(spot.x, 2) and spot.y == 1 / 3
    bench.key("ctrl", "z")
    assert spot.position == (0.1, 1 / 3, 0) and not bench.changes.unkept and not bench.changes.can_undo


@pytest.mark.parametrize(("one", "other"), [("a##b", "a##c"), ("%s %d", "%d %s"), ("猫", "犬"), ("שלום", "םולש")])
def test_names_and_text_are_shown_as_they_are(bench, one, other):
    needs_fonts_for(one + other)
    pictures = []
    source = "def setup(world): world.spawn(Text('', fade=1), name=%r)"
    bench = bench(source % "x", size=(500, 700))
    bench.select("x")
    for words in (one, other):
        bench.world.get(1, Text).text = words
        bench.world.record(1).name = words
        bench.frames(2)
        pictures.append(bench.picture())
    rows = np.flatnonzero((pictures[0] != pictures[1]).any((1, 2)))
    _, _, box = bench.rows["Text", "text"]
    assert rows.min() < 60 and (abs(rows - box) < 8).any()  # in the tree, and in the box


def test_awkward_values_are_shown_without_a_fault(bench):
    source = """
        import numpy as np, threading
        class Plain:
            def __init__(self):
                self.nan, self.huge, self.me, self.lock = float("nan"), 10**5000, self, threading.Lock()
                self.grid, self.big, self.none = np.eye(2), list(range(100_000)), np.array(3.0)
                self.broken, self.call, self.keys = "a\\0\\ud800", print, {(1, 2): {3}, "##": b"x"}
                self.rude, self.pair = Rude(), (float("inf"), 1)
        class Rude:
            def __repr__(self): raise RuntimeError
            def __eq__(self, other): raise RuntimeError
        def setup(world): world.spawn(Plain(), name="\\ud800%n\\n")
    """
    bench = bench(source, **TALL)
    bench.select(1)
    for name in ("keys", "big", "grid", "me"):
        bench.click(*bench.control("Plain", name))
    assert ("Plain", "big", 49) in bench.rows and ("Plain", "big", 50) not in bench.rows
    bench.enter("4", "Plain", "me", "nan")
    assert every(bench.world, "Plain")[0].nan == 4


def test_flags_are_ticked_one_by_one(bench):
    source = """
        import enum
        class Can(enum.Flag):
            SWIM, FLY = 1, 2
        @dataclass
        class Duck:
            can: Can = Can.SWIM
        def setup(world): world.spawn(Duck())
    """
    bench = bench(source, **TALL)
    bench.select(1)
    (duck,), (x, y) = every(bench.world, "Duck"), bench.control("Duck", "can", share=0.12)
    bench.click(x, y)
    bench.frames()
    bench.click(x, y + 56)
    assert duck.can.value == 3
    bench.click(x, y + 30)
    bench.key("ctrl", "s")
    assert "Duck(can=Can.FLY)" in bench.path.read_text()


def test_what_is_most_often_tuned_is_listed_first_and_a_folded_kind_stays_folded(bench):
    bench = bench(
        OWN.replace("Stats(), name", "Material(), Text('hi'), Stats(), Transform(), name").replace(
            "Enemy(), ", "Transform(), "
        ),
        **TALL,
    )
    bench.select("elf")
    assert list(dict.fromkeys(row[0] for row in bench.rows)) == ["Transform", "Stats", "Text", "Material"]
    assert next(row for row in bench.rows if row[0] == "Text") == ("Text", "text")
    x, y = bench.control("Transform", "position")
    bench.click(x, y - 26)
    bench.rows.clear()
    bench.select("orc")
    assert not bench.rows


def test_a_name_that_is_too_long_ends_in_an_ellipsis(bench, monkeypatch):
    painted = set()
    monkeypatch.setattr(Lettering, "paint", lambda self, x, y, text, color=None: painted.add(text) or 1)
    bench = bench(OWN.replace("luck", "luck" * 12), **TALL)
    bench.select("elf")
    (shown,) = (text for text in painted if text.startswith("luck"))
    assert shown.endswith("…") and 10 < len(shown) < 30


def test_the_traces_of_a_resting_body_look_like_zero_and_stay(bench):
    bench = bench("def setup(world): world.spawn(Transform())", **TALL)
    bench.select(1)
    _, _, y = bench.rows["Transform", "position"]
    row, pose = (slice(int(y) - 9, int(y) + 9), slice(400, None)), bench.world.get(1, Transform)
    zero = bench.picture()[row]
    pose.z = -1.3e-5
    assert (bench.picture()[row] == zero).all()
    bench.enter("2", "Transform", "position")
    assert pose.position == (0, 2, -1.3e-5)


def test_a_models_clip_is_chosen_from_its_own_and_a_layer_needs_no_quotes(bench, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "live/formats/yard/vane.gltf", tmp_path)
    bench = bench("def setup(world): world.spawn(Model('vane.gltf'), Collider(size=1))", size=(700, 1300))
    bench.select(1)
    x, y = bench.control("Model", "clip")
    bench.click(x, y)
    bench.frames()
    bench.click(x, y + 46)
    bench.enter("ghosts", "Collider", "passes")
    bench.key("ctrl", "s")
    assert "Model('vane.gltf', clip='Turn'), Collider(size=1, passes=('ghosts',))" in bench.path.read_text()
