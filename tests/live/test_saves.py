import gzip
import json
import random
import subprocess
import sys
import threading
import time
from collections import Counter, deque
from dataclasses import dataclass
from enum import Flag as Flags
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from live.editing import every, picture_of, wait_for
from live.test_saving_styles import paint
from live.test_snapshots import BUSY, FIRST, SECOND, play

from tain import (
    AssetError,
    ChangeLevel,
    Entity,
    LimitError,
    Loop,
    Material,
    Mesh,
    Model,
    Portal,
    SaveError,
    Transform,
    Tween,
    Vec3,
    World,
    load,
    load_game,
    new_world,
    raycast,
    replay,
    save_folder,
    save_game,
)

FORMATS = Path(__file__).parent / "formats"
REFUSALS = (SaveError, LimitError, AssetError)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "slot.save"


def rewrite(file, change):
    document = json.loads(gzip.decompress(file.read_bytes()))
    change(document)
    file.write_bytes(gzip.compress(json.dumps(document).encode()))


def test_a_loaded_game_goes_on_exactly_as_the_saved_one(editor, file):
    world, other = load(editor.write(BUSY)), load(editor.path)
    world.step(33)
    save_game(world, file)
    other.step(7)
    held = other.get("ship", Transform)
    load_game(other, file)
    assert picture_of(other) == picture_of(world) and other.get("ship", Transform) is held
    assert play(other) == play(world)


class Moves(Flags):
    RUN = 1
    JUMP = 2


class Cell(NamedTuple):
    row: int
    owner: Entity


@dataclass
class Holder:
    value: object


@pytest.mark.parametrize(
    "value",
    [
        [None, True, 2**70, 0.1, float("inf"), "zażółć \ud800", b"\0\xff", 1j],
        {(1, 2): {Entity(1)}, "entity": frozenset("a")},
        (Vec3(1.5, 2.0, 3.0), Cell(1, Entity(1)), Moves.RUN | Moves.JUMP, Moves(0), Holder(Holder([]))),
        (Counter("aab"), deque([1], 3), np.float32(2), np.arange(6, dtype=np.uint8).reshape(2, 3), np.zeros((0, 3))),
    ],
    ids=range(4),
)
def test_values_keep_their_types(file, value):
    world, other = World(), World()
    world.spawn(Holder(value))
    save_game(world, file)
    load_game(other, file)
    assert repr(other.single(Holder).value) == repr(value)


@dataclass
class Meter:
    most: int

    def __post_init__(self):
        self.left = self.most


def test_attributes_that_are_not_fields_are_saved_too(file):
    world, other = World(), World()
    world.get(world.spawn(Meter(5)), Meter).left = 2
    save_game(world, file)
    load_game(other, file)
    assert vars(other.single(Meter)) == {"most": 5, "left": 2}


BODIES = ("Body", "Hinge", "Weld", "Rope", "Spring")


def test_every_built_in_component_goes_through_snapshot_merge_and_save(editor, file):
    import tain

    paint(editor.folder / "wall.png", 10)
    (editor.folder / "tri.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    (editor.folder / "s.glsl").write_text("void surface(inout Surface s) {}")
    (editor.folder / "e.glsl").write_text("uniform float n; uniform sampler2D t; vec3 effect(vec2 p) {return p.xyx;}")
    arguments = {
        "Mesh": "Mesh.teapot(1, 8)",
        "Material": "Material(texture=Texture('wall.png', repeat=2), normal_map=np.ones((2, 2, 3)), shader='s.glsl')",
        "Environment": "Environment(sky=[np.full((2, 2, 3), 2.0)] * 6)",
        "PostEffect": "PostEffect(Shader('e.glsl', n=2, t=Texture('wall.png')))",
        "Model": "Model('tri.obj', fit=2), Material('red')",
        "Image": "Image('wall.png')",
        "Parent": "Parent(hero)",
        "Timer": "Timer(5, Sound(np.zeros(9)))",
        "Lifetime": "Lifetime(5)",
        "Tween": "Transform(), Tween(Transform, 'x', 1)",
        "SoundLoop": "SoundLoop(np.zeros(9))",
        "Music": "Music(np.zeros(9))",
        "Actions": "Actions(jump='space')",
        "FollowCamera": "FollowCamera(hero)",
        "FirstPersonCamera": "FirstPersonCamera(hero)",
        # Apart, since bodies that touch go on from a save only nearly as they would have.
        **{n: f"{n}(), Transform((0, 9, {z}))" for z, n in zip(range(0, 15, 3), BODIES, strict=True)},
    }
    kinds = [name for name in tain.__all__ if isinstance(getattr(tain, name), type(tain.Component))]
    spawns = [
        f"    w.spawn({arguments.get(name, name + '()')})" for name in kinds if not name.endswith(("Component", "Part"))
    ]
    top = ["import numpy as np", "def setup(w):", "    hero = w.spawn(Transform((9, 0, 0)))"]
    world = editor.start("\n".join([*top, *spawns, "    # end"]))
    world.step(5)
    before, snapshot = picture_of(world), world.snapshot()
    save_game(world, file)
    editor.edit("# end", "# edited")
    assert picture_of(world) == before
    world.step(5)
    after = picture_of(world)
    world.restore(snapshot)
    other = load(editor.path)
    load_game(other, file)
    for each in (world, other):
        assert picture_of(each) == before
        each.step(5)
        assert picture_of(each) == after


def test_files_are_saved_by_their_path_from_the_level(editor, file):
    editor.write("def setup(w): w.spawn(Material(texture='wall.png'))", "here/level.py")
    paint(editor.folder / "here/wall.png", 10)
    save_game(load(editor.folder / "here/level.py"), file)
    moved = (editor.folder / "here").rename(editor.folder / "there")
    world = load(moved / "level.py")
    load_game(world, file)
    assert world.single(Material).texture.image.path == moved / "wall.png"


def test_a_save_opens_after_its_level_has_been_edited(editor, file):
    world = load(
        editor.write("""
        @dataclass
        class Hero:
            gold: int = 0
            old: int = 0

        def setup(w):
            # top
            hero = w.spawn(Hero(), name="hero")
            w.spawn(Parent(hero))
            w.add_system(lambda w, dt: setattr(w.get(hero, Hero), "gold", w.get(hero, Hero).gold + 1))
    """)
    )
    world.step(5)
    world.spawn(Transform((4, 4, 4)), name="drop")
    save_game(world, file)
    editor.change("old: int = 0\n\n", "keys: list = field(default_factory=list)\n\n")
    editor.change("# top", "w.spawn(Spin(), name='new'); w.spawn(Spin(), name='newer')")
    world = load(editor.path)
    load_game(world, file)
    world.step()
    assert vars(every(world, "Hero")[0]) == {"gold": 6, "keys": []}
    assert len(world.children("hero")) == 1 and world.get("drop", Transform).x == 4 and world.alive("new")


def test_a_save_takes_the_game_to_its_level(editor, file):
    editor.write("@dataclass\nclass Score:\n    points: int = 0", "rules.py")
    editor.write(SECOND, "second.py")
    world, other = load(editor.write(FIRST)), load(editor.path)
    world.step(4)
    save_game(world, file)
    load_game(other, file)
    other.step()
    assert every(other, "Score")[0].points == 203 and other.alive("hat") and not other.alive("door")


def test_a_system_saves_and_loads_but_a_rewind_never_saves(editor, tain_saves):
    world = editor.start("""
        def setup(w): w.spawn(Transform())
        def update(w, dt):
            if w.input.pressed("f5"): save_game(w, save_folder("My Game") / "quick.save")
            if w.input.pressed("f9"): load_game(w, save_folder("My Game") / "quick.save")
            w.single(Transform).x += 1
    """)
    loop, file = Loop(editor.live), tain_saves / "My Game/quick.save"
    world.input.tap("f5")
    loop.advance(4 / 60)
    saved = file.read_bytes()
    file.unlink()
    loop.seek(4)
    assert not file.exists()
    file.write_bytes(saved)
    world.input.release_all()
    loop.paused = False
    world.input.tap("f9")
    loop.advance(1 / 60)
    assert (world.steps, world.single(Transform).x, loop.span, loop.error) == (1, 1, (1, 1), None)


def test_setup_can_continue_a_saved_game_and_an_edit_does_not_load_it_again(editor, file):
    level = "def setup(w):\n    w.spawn(Transform())\n    pass  # end\ndef update(w, dt): w.single(Transform).x += 1"
    world = load(editor.write(level))
    world.step(5)
    save_game(world, file)
    world = editor.start(level.replace("pass", f"load_game(w, {str(file)!r})"))
    world.step()
    editor.edit("# end", "# edited")
    assert world.single(Transform).x == 6


def test_a_games_name_cannot_leave_the_save_folder(tain_saves):
    with pytest.raises(ValueError, match="name"):
        save_folder("../elsewhere")


@pytest.mark.parametrize("value", [threading.Lock(), print, int], ids=["lock", "function", "class"])
def test_what_is_not_data_is_refused_by_name_and_the_old_save_stays(file, value):
    world = World()
    save_game(world, file)
    before = file.read_bytes()
    world.spawn(Holder([value]), name="chest")
    with pytest.raises(SaveError, match=r"'chest'.*Holder\.value"):
        save_game(world, file)
    assert file.read_bytes() == before and list(file.parent.iterdir()) == [file]


def nested(depth):
    return [nested(depth - 1)] if depth else []


def of_another_level(document):
    document["level"] = {"path": ["script.py"], "depth": 1}
    document["declared"]["sites"] = [["other()"] for _ in document["declared"]["sites"]]


def doubling_tuples(document):
    first = len(document["objects"])
    document["objects"].append({"of": "tuple", "parts": [0]})
    document["objects"] += [{"of": "tuple", "parts": [{"object": first + number}] * 2} for number in range(40)]
    document["rest"]["delivered"].append({"of": "frozenset", "parts": [0, "", {"object": first + 40}]})


def holding(value):
    return lambda document: document["rest"]["delivered"].append(value)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda document: document.update(version=3), "version 3"),
        (lambda document: document.update(format="tain recording"), "not a tain save"),
        (lambda document: document.pop("entities"), "damaged"),
        (of_another_level, "does not have"),
        (lambda document: document["entities"].extend([{}] * 300_001), "entities in a save"),
        (holding(nested(200)), "nesting"),
        (holding({}), "damaged"),
        (lambda document: document["declared"]["entities"][0].__setitem__(1, []), "damaged"),
        (holding({"of": "Fraction", "parts": ["1e999999999"]}), "damaged"),
        (holding({"of": "tain:Morph", "fields": {"weights": {"range": [10**12]}}}), "stands for"),
        (
            holding({"view": [{"of": "ndarray", "parts": ["u1", [1], {"bytes": "AA=="}]}, 0, "u1", [10**12], [0]]}),
            "stands for",
        ),
        (holding({"of": "tain:Fade", "fields": {"then": 3}}), "an event is a dataclass"),
        (holding({"of": "tain:Fade", "fields": {"color": {"color": [0, -1, 0]}}}), "Fade.color cannot be"),
        (holding({"of": "tain:Fade", "fields": {"seconds": 0}}), "Fade.seconds"),
        (holding({"of": "tain:Character", "fields": {"frames": [1e308] * 24}}), "Character.frames cannot be"),
        (doubling_tuples, "stands for"),
        (holding({"of": "tain:Character", "fields": {"frames": [1, 2]}}), "Character.frames cannot be"),
        (holding({"of": "tain:Route", "fields": {"places": [[1, "a"]]}}), "Route.places cannot be"),
        (holding({"of": "tain:Fade", "fields": {"seconds": "a"}}), "Fade.seconds cannot be"),
        (holding({"of": "ndarray", "parts": [[["a", "|O"]], [1], {"bytes": "AAAAAAAAAAA="}]}), "damaged"),
        (holding({"of": "ndarray", "parts": ["<f8", [10**5, 10**5], {"bytes": ""}]}), "damaged"),
    ],
)
def test_a_bad_save_is_refused_and_changes_nothing(editor, file, change, words):
    editor.write("open(__file__ + '.ran', 'w')", "script.py")
    world = load(editor.write(BUSY))
    save_game(world, file)
    world.step(9)
    rewrite(file, change)
    before = picture_of(world)
    with pytest.raises(REFUSALS, match=words) as raised:
        load_game(world, file)
    assert str(file) in str(raised.value) and picture_of(world) == before
    assert not list(editor.folder.glob("*.ran"))


@pytest.mark.filterwarnings("ignore:.*no longer has")
@pytest.mark.parametrize(
    "value",
    [
        {"of": "subprocess:Popen", "fields": {}},
        {"of": "script:Thing", "fields": {}},
        {"code": "script:run"},
        {"code": "os:system"},
        {"of": "partial", "parts": [{"code": "posix:system"}, ["true"], []]},
    ],
)
def test_a_save_neither_imports_a_module_nor_reaches_a_librarys_code(editor, file, value):
    editor.write("open(__file__ + '.ran', 'w')", "script.py")
    world = load(editor.write(BUSY))
    save_game(world, file)
    rewrite(file, holding(value))
    load_game(world, file)
    assert all(type(event).__name__ == "Thing" and not vars(event) for event in world.delivered)
    assert not list(editor.folder.glob("*.ran"))


@pytest.mark.filterwarnings("ignore:.*no longer has")
@pytest.mark.parametrize("name", ["subprocess:Popen", "tain:replacing", "tain:SettingsStore.write", "tain:Source"])
def test_a_save_holds_nothing_to_call_but_what_is_for_games(file, name):
    save_game(world := World(), file)
    rewrite(file, holding([{"code": name}, {"code": "tain:Transform.face"}, {"code": "tain:raycast"}]))
    load_game(world, file)
    assert world.delivered == [(None, Transform.face, raycast)]


@pytest.mark.parametrize(("script", "words"), [("elsewhere/far.py", "outside this game"), ("tool.py", "not a level")])
def test_a_save_changes_level_only_within_its_game(editor, file, script, words):
    ran = "open(__file__ + '.ran', 'w')\n"
    game = editor.folder / "a/b/c/game"
    world = load(editor.write("def setup(world): pass", game / "level.py"))
    editor.write("def setup(world): world.spawn(name='there')", game / "next.py")
    path = editor.write(ran + "def setup(world): pass", script) if "/" in script else editor.write(ran, game / script)
    world.emit(ChangeLevel("next.py"))
    save_game(world, good := file.with_name("good.save"))
    world.emit(ChangeLevel(path))
    save_game(world, file)
    with pytest.raises(SaveError, match=words):
        load_game(world, file)
    load_game(world, good)
    world.step(2)
    assert world.alive("there") and not list(editor.folder.rglob("*.ran"))


@pytest.mark.parametrize(("field", "value"), [("frames", []), ("last_placement", [0] * 16)])
def test_a_save_whose_matrices_are_blank_plays_on(file, field, value):
    def blank(tree):
        for key in tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ():
            tree[key] = value if key == field else blank(tree[key])
        return tree

    world = load(FORMATS.parents[1] / "fuzz" / "busy.py")
    world.step(5)
    save_game(world, file)
    assert f'"{field}"'.encode() in gzip.decompress(file.read_bytes())
    rewrite(file, lambda document: blank([document["entities"], document["objects"]]))
    load_game(world, file)
    world.step(20)
    assert world.get("hero", Transform).x > 3  # it has gone through the portal


@pytest.mark.parametrize("steps", [0, 2])
def test_a_saved_tween_of_a_field_that_is_gone_ends(file, steps):
    world = new_world()
    world.spawn(Transform(), Tween(Transform, "scale", 3), name="box")
    world.step(steps)
    save_game(world, file)
    file.write_bytes(gzip.compress(gzip.decompress(file.read_bytes()).replace(b'"field":"scale"', b'"field":"gone"')))
    load_game(world, file)
    world.step(2)
    assert not world.has("box", Tween)


def test_a_save_whose_portal_leads_to_no_place_is_refused(file):
    world = new_world()
    world.spawn(name="nowhere")
    world.spawn(Transform(), name="exit")
    world.spawn(Mesh.quad(), Portal("exit"))
    save_game(world, file)
    file.write_bytes(gzip.compress(gzip.decompress(file.read_bytes()).replace(b'"to":"exit"', b'"to":"nowhere"')))
    with pytest.raises(SaveError, match="no Transform"):
        load_game(world, file)


def test_a_save_whose_model_lacks_its_parts_is_refused(file):
    world = new_world()
    world.spawn(Model(FORMATS / "yard" / "vane.gltf"), name="vane")
    world.get("vane", Model).entities = ()
    save_game(world, file)
    with pytest.raises(SaveError, match="parts"):
        load_game(world, file)


def test_a_saved_entity_takes_the_name_of_a_declared_one_that_play_had_changed(file):
    world = load(FORMATS / "level.py")
    world.get("camera", Transform).x = 1
    world.spawn(Transform((7, 0, 0)), name="other")
    save_game(world, file)
    file.write_bytes(gzip.compress(gzip.decompress(file.read_bytes()).replace(b'"other"', b'"camera"')))
    load_game(world, file)
    assert [each.x for _, (each,) in world.query(Transform)].count(1) == 0
    assert world.get("camera", Transform).x == 7


def test_a_saved_clip_that_the_model_lacks_is_dropped(file):
    world = new_world()
    world.spawn(Model(FORMATS / "yard" / "vane.gltf", clip="Turn"), name="vane")
    world.step(2)
    save_game(world, file)
    text = gzip.decompress(file.read_bytes())
    assert b'"name":"Turn"' in text
    file.write_bytes(gzip.compress(text.replace(b'"name":"Turn"', b'"name":"Gone"')))
    load_game(world, file)
    world.step(2)
    assert [layer.name for layer in world.get("vane", Model).layers] == ["Turn"]


def test_a_file_that_unpacks_past_the_limit_is_refused(file):
    file.write_bytes(gzip.compress(b" " * (1 << 24)) * 64)
    with pytest.raises(LimitError, match="bytes in a save"):
        load_game(World(), file)


def test_any_damage_to_the_bytes_is_refused(editor, file):
    world, generator = load(editor.write(BUSY)), random.Random(0)
    save_game(world, file)
    whole = file.read_bytes()
    for _ in range(60):
        place = generator.randrange(10, len(whole))
        flipped = whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]
        file.write_bytes(generator.choice([whole[: place - 10], flipped]))
        with pytest.raises(SaveError, match="damaged"):
            load_game(world, file)


def mutate(document, generator):
    junk = [None, True, -1, 0, 2, 10**30, 1e308, float("nan"), "", "a", [], {}, [[]], {"entity": 99}, {"shared": 0}]
    holder, key = document, generator.choice(list(document))
    while isinstance(holder[key], list | dict) and holder[key] and generator.random() < 0.9:
        holder = holder[key]
        key = generator.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    if generator.random() < 0.2:
        del holder[key]
    else:
        holder[key] = generator.choice(junk)


@pytest.mark.parametrize("seed", range(3))
def test_a_mutated_save_loads_or_is_refused(file, seed):
    world, generator = load(FORMATS / "level.py"), random.Random(seed)
    refused = 0
    for _ in range(150):
        file.write_bytes((FORMATS / f"version-{1 + seed % 2}.save").read_bytes())
        rewrite(file, lambda document: mutate(document, generator))
        before = picture_of(world)
        try:
            load_game(world, file)
        except REFUSALS:
            refused += 1
            assert picture_of(world) == before
    assert 30 < refused < 150


def test_a_mutated_recording_plays_or_is_refused(file, monkeypatch):
    generator, refused = random.Random(0), 0
    for _ in range(100):
        file.write_bytes((FORMATS / f"version-{generator.choice((1, 2))}.rec").read_bytes())
        rewrite(file, lambda document: mutate(document, generator))
        try:
            replay(load(FORMATS / "level.py"), file)
        except REFUSALS:
            refused += 1
    assert 20 < refused < 100


def test_killing_the_process_during_a_save_leaves_a_whole_save(file):
    script = (
        "import sys, numpy, tain\nworld = tain.World()\n"
        "world.spawn(tain.Material(texture=numpy.random.rand(300, 300, 3)))\n"
        "while True: tain.save_game(world, sys.argv[1])"
    )
    for _ in range(3):
        for leftover in file.parent.iterdir():
            leftover.unlink()
        with subprocess.Popen([sys.executable, "-c", script, file]) as game:
            try:
                wait_for(file.exists, 30)
                deadline = time.monotonic() + 10
                while len(list(file.parent.iterdir())) < 2:  # until the next one is being written
                    assert time.monotonic() < deadline
            finally:
                game.kill()
        world = World()
        load_game(world, file)
        assert world.single(Material).texture.image.value.pixels.shape == (300, 300, 3)


def test_a_game_in_which_something_has_run_away_still_loads(file):
    world = new_world()
    world.spawn(Transform((1e250, 0, 0)), name="runaway")
    save_game(world, file)
    world.despawn("runaway")
    load_game(world, file)
    assert world.get("runaway", Transform).x == 1e250
