"""What a build finds of a game, and what it leaves out. Nothing is frozen here."""

from textwrap import dedent

import pytest

from tain import new_world, save_game
from tain.building import trying
from tain.building.contents import Contents
from tain.building.errors import BuildError
from tain.building.layout import place_of
from tain.building.libraries import unwanted_modules
from tain.building.trying import files_used, try_source
from tain.built.manifest import level_at
from tain.scripts.finding import find_level
from tain.scripts.project import project_of

LEVEL = "def setup(world): pass\n"


@pytest.fixture
def game(tmp_path):
    """`game(update, *files, **texts)` writes a project whose src/main.py has that `update`, and finds its contents."""
    root = tmp_path / "Mön jeu (2)"

    def game(update="pass", *empty, texts=()):
        main = f"import os, sys\nfrom pathlib import Path\nfrom tain import *\n{LEVEL}def update(world, dt):\n"
        main += "".join(f"    {line}\n" for line in dedent(update).strip().splitlines())
        for name, text in {
            "pyproject.toml": "",
            "src/main.py": main,
            **dict.fromkeys(empty, ""),
            **dict(texts),
        }.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        return Contents(root / "src/main.py", project_of(root / "src/main.py"))

    return game


def names(contents, paths=None):
    found = contents.own_files if paths is None else paths
    return {path.relative_to(contents.project.folder).as_posix() for path in found} - {"src/main.py"}


@pytest.mark.parametrize(
    "code",
    [
        'Texture("../art/été 1.png")',
        'Texture(f"../art/été {world.steps}.png")',
        'Texture("../art/été %d.png" % world.steps)',
        'Texture(Path(__file__).parent.parent / "art" / (world.name + ".png"))',
        'Texture(os.path.join(os.path.dirname(__file__), "..", "art", "été 1.png"))',
        'for file in Path(__file__).resolve().parents[1].glob("art/*.png"): Texture(file)',
        'open("art/été 1.png")',
    ],
)
def test_a_file_outside_the_levels_folder_goes_in_if_the_code_names_it(game, code):
    assert names(game(code, "art/été 1.png", "notes/plan.txt", "photo.png")) == {"art/été 1.png"}


def test_a_game_runs_in_the_folder_that_its_paths_start_from(game):
    assert game('open("a.txt"); "notes"', "src/a.txt", "notes/b.txt", "c.txt").working_folder.name == "src"
    assert game('open("c.txt")').working_folder.name == "Mön jeu (2)"
    assert game('open("notes/new.txt", "w")').working_folder.name == "Mön jeu (2)"


def test_a_model_brings_the_files_that_it_names(game):
    model = "mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    texts = {"art/a.obj": model, "art/a.mtl": "newmtl red\nKd 1 0 0\n"}
    assert names(game('Model("../art/a.obj")', "art/b.mtl", texts=texts)) == set(texts)


@pytest.mark.parametrize(
    "code",
    [
        'world.change_level("maps/forêt noire.py")',
        'world.change_level("maps/forêt noire")',
        'world.change_level(f"maps/{world.next}.py")',
        'for key, level in {"maps/forêt noire": 1}.items(): world.change_level(key)',
        "world.change_level(world.whatever())",
    ],
)
def test_a_later_level_goes_in_with_its_own_modules_and_files(game, code):
    texts = {"src/maps/forêt noire.py": f"import rules\n{LEVEL}", "src/maps/rules.py": "TREE = '../../art/tree.png'"}
    contents = game(code, "art/tree.png", "src/unused.py", texts=texts)
    assert names(contents) == {*texts, "art/tree.png"} and len(contents.levels) == 2


@pytest.mark.parametrize(
    "code",
    [
        "import foes.wolf",
        "from foes import wolf",
        'import importlib; importlib.import_module(f"foes.{world.kind}")',
        'sys.path.append(str(Path(__file__).with_name("foes"))); import wolf',
    ],
)
def test_a_module_that_only_play_imports_goes_in_with_its_libraries(game, code):
    contents = game(code, texts={"src/foes/wolf.py": "def howl():\n    import tqdm"})
    assert names(contents) == {"src/foes/wolf.py"} and "tqdm" in contents.modules


def test_what_is_no_part_of_the_game_is_left_out_with_its_reason(game, tmp_path):
    reasons = {
        ".env": "hidden",
        ".git/config": "hidden",
        "art/.thumbs/a.png": "hidden",
        "art/hero.blend": "an artist's source",
        "my env/pyvenv.cfg": "a virtual environment",
        "out/.tain-build": "a build",
        "signing.pem": "may be a secret",
        "quick.save": "a save or recording",
        "test_main.py": "a test",
        "tests/data.json": "a test",
        "__pycache__/main.pyc": "made by a tool",
        "main-001.png": "a screenshot",
        "old.py": "unused code",
    }
    root = game().project.folder
    save_game(new_world(), root / "src/slot1.dat")
    contents = game("pass", "src/art/hero.png", "src/my env/lib/a.png", *(f"src/{name}" for name in reasons))
    assert names(contents) == {"src/art/hero.png"}
    for name, reason in {**reasons, "slot1.dat": "a save or recording"}.items():
        path = root / "src" / name
        assert next(filter(None, map(contents.left_out.get, (path, *path.parents)))) == reason


def test_naming_a_file_brings_in_a_document_but_never_a_hidden_file(game):
    contents = game('open("CREDITS.md"); open(".env")', "src/CREDITS.md", "src/NOTES.md", "src/.env")
    assert names(contents) == {"src/CREDITS.md"}
    assert [warning for warning in contents.warnings if ".env, which is left out: hidden" in warning]


def test_the_project_may_include_and_exclude(game):
    settings = '[tool.tain.build]\ninclude = ["mods", "src/.config"]\nexclude = ["src/**/*.wav"]\nimports = ["tqdm"]'
    contents = game("pass", "mods/a.txt", "src/.config", "src/raw/a.wav", texts={"pyproject.toml": settings})
    assert names(contents) == {"mods/a.txt", "src/.config"} and "tqdm" in contents.modules


def test_folders_that_the_game_may_write_to_are_kept_without_their_saves(game):
    contents = game('save_game(world, f"../slots/{dt}.save")', "slots/1.save", "src/saves/a.save", "notes/a.txt")
    assert names(contents) == set() and names(contents, contents.files.folders) == {"src", "src/saves", "slots"}


def test_a_file_that_the_game_writes_is_warned_of(game):
    assert "players will start with your copy" in str(game('open("best.txt", "w")', "src/best.txt").warnings)


def test_a_missing_library_is_refused_unless_the_game_can_do_without(game):
    game("try: import not_installed\nexcept ImportError: pass")
    with pytest.raises(BuildError, match=r"main\.py, line 6: the game imports not_installed, which is not installed"):
        game("import not_installed")


def test_a_path_on_the_authors_machine_is_refused(game):
    picture = game("pass", "art/a.png").project.folder / "art/a.png"
    with pytest.raises(BuildError, match=r"line 6: a player will have no .*a\.png"):
        game(f"Texture({picture.as_posix()!r})")


def test_a_trial_finds_what_no_reading_could_and_takes_nothing_of_an_environment(game, monkeypatch):
    main = """
        import pathlib, tain
        HERE = pathlib.Path(__file__).parent
        def setup(world):
            (HERE / "txt.a/atad/.."[::-1]).read_text()
            world.spawn(tain.Mesh.cube(), tain.Material(shader=HERE / "lslg.a/segakcap-etis/.."[::-1]))
    """
    texts = {"src/main.py": dedent(main), "site-packages/a.glsl": "void surface(inout Surface s) {}"}
    contents = game("pass", "data/a.txt", texts=texts)
    monkeypatch.syspath_prepend(contents.project.folder / "site-packages")
    assert names(contents) == set()
    contents.add_used(files_used(try_source(contents), contents))
    assert names(contents) == {"data/a.txt"}


def test_a_trial_ends_though_the_game_leaves_a_thread_waiting(game, monkeypatch):
    monkeypatch.setattr(trying, "SECONDS", 30)
    contents = game("import threading; threading.Thread(target=threading.Event().wait).start()")
    assert str(contents.level) in try_source(contents).opened


def test_large_libraries_go_in_only_for_games_that_can_use_them(game):
    assert {"rapier3d", "DracoPy", "tain.inspector", "readline"} <= set(unwanted_modules(game()))
    assert {"rapier3d", "DracoPy"}.isdisjoint(unwanted_modules(game("Body(), Model(world.file)")))
    assert "readline" in unwanted_modules(game("import tqdm"))


def test_a_shipped_game_goes_by_its_name_with_all_of_its_levels(tmp_path):
    level = find_level("heist")
    contents = Contents(level, project_of(level))
    assert contents.project.name == contents.project.name_of(level) == "heist" and contents.own_files == []
    assert {"heist.py", "portraits.py", "pool.py", "ending.py"} <= {path.name for path in contents.levels}
    assert [level_at(place_of(path, contents), tmp_path) for path in contents.levels] == contents.levels
