"""Damaged files of each kind that tain reads. Each is made from a whole one."""

import copy
import gzip
import io
import json
from functools import cache, partial
from pathlib import Path

import numpy as np
import soundfile
from fuzz.checks import may_refuse, play, stack_of
from live.editing import picture_of
from models import files as made
from models.test_fuzz import MAPS, VALUES, damaged, places, rich_gltf

import tain
from tain import AssetError, LimitError, Material, Mesh, SaveError
from tain.built.manifest import Manifest
from tain.built.unpacking import unpack

FORMATS = Path(__file__).parents[1] / "live" / "formats"
JUNK = [*VALUES, 1e308, 10**400, float("nan"), -(2**63), 10**8, {"float": "inf"}, {"entity": 99}, {"object": 0}]
JUNK += [{"shared": 0}, {"range": [10**12]}, {"code": "tain:Transform"}, {"world": "world"}, "../x", "x" * 5000]
JUNK += [{"of": kind, "parts": ["1e999999999"]} for kind in ("Decimal", "Fraction")]
JUNK += [{"view": [{"of": "ndarray", "parts": ["<f8", [1], {"bytes": "A" * 11 + "="}]}, 0, "<f8", [10**5] * 2, [0, 0]]}]


def mutated(document, rng):
    """A copy of some JSON with a few values replaced, dropped, or swapped for others of its own."""
    document = copy.deepcopy(document)
    spots = list(places(document))
    for tree, key in rng.sample(spots, min(rng.choice([1, 1, 1, 2, 3]), len(spots))):
        other, other_key = rng.choice(spots)
        tree[key] = copy.deepcopy(other[other_key] if rng.random() < 0.3 else rng.choice(JUNK))
    if rng.random() < 0.1:
        tree, key = rng.choice(spots)
        del tree[key]
    return document


def either(document, rng):
    """JSON that is damaged in its values or in its bytes."""
    whole = json.dumps(document, indent=0).encode()
    return rng.choice([json.dumps(mutated(document, rng)).encode()] * 8 + [damaged(whole, rng), b"[" * 10**5])


def written(path, data):
    path.write_bytes(data)
    return path


def show(*components):
    world = tain.new_world()
    world.spawn(*components)
    play(world)


def show_model(path):
    with may_refuse(AssetError, LimitError, naming=path):
        data = tain.load_model(path)
    clips, camera = dict.fromkeys(data.clips, 1) or None, next(iter(data.cameras), None)
    show(tain.Model(path, fit=1, clip=clips, lights=True, camera=camera), tain.Collider("mesh"))


def plain_model(suffix, wholes, number, rng, folder):
    show_model(written(folder / f"a.{suffix}", damaged(rng.choice(wholes), rng)))


def mtl(number, rng, folder):
    written(folder / "a.png", made.png([[(128, 128, 255)]]))
    written(folder / "b.png", made.png([[1, 2]]))
    written(folder / "things.mtl", damaged((made.MTL + MAPS).encode(), rng))
    show_model(written(folder / "a.obj", made.OBJ.encode()))


def gltf(number, rng, folder):
    whole = rng.choice([rich_gltf, rich_gltf, made.arm, made.widening, made.lit_room, made.packed_with_meshopt])()
    if number % 4:
        whole.json = mutated(whole.json, rng)
    path = whole.save(folder / ("a.glb" if number % 8 else "a.gltf"))
    show_model(path if number % 4 else written(path, damaged(path.read_bytes(), rng)))


def with_other_bytes(data, rng):
    """As long as it was, so that no check of its length finds it out."""
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 4])):
        new = rng.choice([rng.randbytes(1), rng.randbytes(1), b"\0", b"\x7f", b"\xff\xff\xff\x0f", b"\xff" * 4])
        at = rng.randrange(len(data) - len(new))
        data[at : at + len(new)] = new
    return bytes(data)


def packed(make, number, rng, folder):
    whole = make()
    whole.blob = with_other_bytes(whole.blob, rng)
    show_model(whole.save(folder / "a.glb"))


def image(wholes, number, rng, folder):
    path = written(folder / "a.image", rng.choice([damaged, with_other_bytes])(rng.choice(wholes), rng))
    with may_refuse(AssetError, LimitError, naming=path):
        texture = tain.Texture(path)
    show(Mesh.cube(), Material(texture=texture))


@cache
def whole_sound(form):
    soundfile.write(file := io.BytesIO(), tain.tone(440, 0.05), 44_100, format=form)
    return file.getvalue()


def sound(number, rng, folder):
    whole = whole_sound(rng.choice(["WAV", "OGG", "FLAC", "MP3"]))
    data = rng.choice([damaged(whole, rng), with_other_bytes(whole[:64], rng) + whole[64:]])
    with may_refuse(AssetError, LimitError, naming=(path := written(folder / "a.sound", data))):
        clip = tain.sound_clip(path)
    show(tain.SoundLoop(clip))


def color(number, rng, folder):
    whole = rng.choice([b"#a1b2c3", b"navy", b"rgb( 1 , 2 , 3 )", b"hsl( 20 , 50% , 50% )", b"rgb( 1% , 2% , 3% )"])
    with may_refuse(ValueError, naming="colour"):
        found = tain.Color.of(damaged(whole, rng).decode("latin-1"))
    assert all(0 <= channel <= 1 for channel in found), found


LETTERS = "a Wé1.(\t\n\r\0\x1c\x85\u2029\xad\u200d\u0301\ud800\ufeff\U0010ffff😀日אلكि"
LETTERS += "\u202e\u202b\u202c\u2066\u2067\u2069{}[]'\"\\"


def text(number, rng, folder):
    words = "".join(rng.choices(LETTERS, k=rng.choice([1, 3, 10, 40]))) * (400 if number % 100 == 0 else 1)
    show(tain.Text(words, width=rng.choice([None, 1, 60])) if number % 2 else tain.TextField(words, focused=True))


GLSL = b"""#version 330\n/* stripes */ uniform float count ; // how many\n#define HALF 0.5
float wave ( float x ) { return sin ( x * count + time ) ; }
void surface ( inout Surface s ) { if ( wave ( s.uv.x ) > HALF ) discard ; s.alpha = HALF ; }\n"""


def shader(number, rng, folder):
    repeated = rng.choice([b"/* ", b"(", b" ", b",", b"\n", b"{}"]) * 50_000
    path = written(folder / "a.glsl", GLSL + repeated if number % 20 == 0 else damaged(GLSL, rng))
    with may_refuse(tain.ShaderError, LimitError, naming=path.name):
        show(Mesh.cube(), Material(shader=path))


@cache
def game_file(level, name):
    """A level, and the document of a stored file. With no name, that of a save which is made now."""
    world = tain.load(FORMATS / level)
    path = FORMATS / name if name else tain.save_folder("fuzz") / "whole.save"
    if name is None:
        world.step(30)
        tain.save_game(world, path)
    return world, json.loads(gzip.decompress(path.read_bytes()))


def save(choices, number, rng, folder):
    world, document = game_file(*rng.choice(choices))
    path = written(folder / "a.save", gzip.compress(json.dumps(mutated(document, rng)).encode(), 1))
    start, before = world.snapshot(), picture_of(world)
    try:
        with may_refuse(SaveError, AssetError, LimitError, naming=path):
            try:
                tain.load_game(world, path)
            except Exception:
                assert picture_of(world) == before, "a refused save changed the world"
                raise
        play(world)
    except Exception as error:  # a level's own code may miss what the save has dropped
        if not any(frame.name == "update" and FORMATS in Path(frame.filename).parents for frame in stack_of(error)):
            raise
    finally:
        world.restore(start)


def recording(number, rng, folder):
    _, document = game_file("level.py", f"version-{1 + number % 2}.rec")
    document = mutated(document, rng)
    path = written(folder / "a.rec", gzip.compress(json.dumps(document).encode(), 1))
    with may_refuse(SaveError, LimitError, naming=path):
        tain.replay(world := tain.load(FORMATS / "level.py"), path)
    play(world)


def players_files(number, rng, folder):
    """Settings and progress. Nothing that is wrong with these is an error."""
    (home := tain.save_folder("game")).mkdir(parents=True, exist_ok=True)
    options = {"effects": 0.5, "music": 1, "quality": "full", "fullscreen": True, "sensitivity": 2}
    written(home / "settings.json", either(options | {"keys": {"use": ["e", "pad_a"], "jump": ["j"]}}, rng))
    written(home / "progress.json", either({"room": 2, "best": 1.5, "name": "a", "won": True}, rng))
    world = tain.new_world()
    world.spawn(tain.Actions(use="f"), tain.Character(), tain.PlayerControls())
    tain.settings_menu(world, "game")
    world.step()
    world.input.tap("escape")
    play(world)
    for name, default in {"room": 0, "best": 0.0, "name": "", "won": False}.items():
        assert type(tain.read_progress("game", name, default)) is type(default)
    tain.write_progress(world, "game", room=3)
    assert tain.read_progress("game", "room", 0) == 3


def unpacked(number, rng, folder):
    """A built game's record of what it has copied to the player's folder."""
    files = {name: written(folder / name, b"#").name for name in ("main.py", "a.txt")}
    unpack(folder, files, folder / "copy")
    record = files | {rng.choice(["old.py", "../main.py", str(folder / "main.py"), "x" * 5000, "\0"]): "0"}
    written(folder / "copy" / "unpacked.json", either(record, rng))
    unpack(folder, files, folder / "copy")
    assert all((place / name).is_file() for name in files for place in (folder, folder / "copy"))


def manifest(number, rng, folder):
    whole = Manifest("Game", "1.0", "main.py", "main.py", ".", ["."], ["art"], {"main.py": "0"})
    with may_refuse(AssetError, naming=written(folder / "game.json", either(whole._asdict(), rng))):
        found = Manifest.read(folder)
    "".join([found.name, found.level, found.working_folder, *found.folders, *found.files.values()])


SCRIPT = """from tain import *
def setup(world):
    world.spawn(~Transform(~(~1,~2.0,~-3~)~,~scale=~(2)~),~Spin(~10~),~Material(~),~Text(~'é'~"日"~,~), name="a")
"""
GAPS = ["", "", "", " ", "\t", "\n", "\f", " \\\n", "  # é ) , '\n", "\n\n   ", "# \u2028 \x85\n", *[""] * 9]
EDITS = [("Transform", "position", (0.1, -2, 1e-9)), ("Transform", "scale", (1, 2, 3)), ("Spin", "speed", -1e22)]
EDITS += [("Spin", "axis", (1, 0, 0)), ("Material", "color", "#123456"), ("Material", "unlit", True)]
EDITS += [("Text", "text", text) for text in ("", "'\"\\", "\n\r\0", "\ud800", "'); exit() #", "{😀}\u2028")]


def write_back(number, rng, folder):
    """A script that is laid out oddly. After each edit it declares the value, and undoing gives its bytes back."""
    text = "".join(part + rng.choice(GAPS) for part in SCRIPT.split("~")[:-1]) + SCRIPT.rpartition("~")[2]
    whole = text.replace("\n", rng.choice(["\n", "\r\n", "\r"])).encode(rng.choice(["utf-8", "utf-8-sig"]))
    with tain.LiveLevel(path := written(folder / "level.py", whole)) as live:
        for name, field, value in rng.sample(EDITS, 3):
            setattr(component := live.world.get("a", kind := getattr(tain, name)), field, value)
            with may_refuse(tain.LevelError, naming=path.name):
                live.write_back("a", kind, field)
            found, wanted = getattr(tain.load(path).get("a", kind), field), getattr(component, field)
            assert found == wanted if isinstance(value, str) else np.allclose(found, wanted, atol=1e-3), found
        while live.write_backs:
            live.undo_write_back()
    assert path.read_bytes() == whole


STORED = [("level.py", "version-1.save"), ("level.py", "version-2.save"), ("yard/yard.py", "yard/version-1.save")]
TARGETS = {
    "obj": partial(plain_model, "obj", [made.OBJ.encode()]),
    "mtl": mtl,
    "stl": partial(plain_model, "stl", [made.STL.encode(), made.binary_stl()]),
    "ply": partial(plain_model, "ply", [made.ply(form) for form in ("ascii", "binary_big_endian")]),
    "gltf": gltf,
    "draco": partial(packed, made.packed_with_draco),
    "meshopt": partial(packed, made.packed_with_meshopt),
    "ktx2": partial(image, [made.ktx2([(255, 0, 0, 255), (1, 2, 3, 4)])]),
    "hdr": partial(image, [made.radiance(), made.radiance(False)]),
    "sound": sound,
    "color": color,
    "text": text,
    "shader": shader,
    "save": partial(save, STORED),
    "busy-save": partial(save, [(Path(__file__).with_name("busy.py"), None)]),
    "recording": recording,
    "settings": players_files,
    "manifest": manifest,
    "unpacked": unpacked,
    "write-back": write_back,
}
