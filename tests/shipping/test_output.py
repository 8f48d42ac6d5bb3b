"""What `tain build` refuses, and how a build takes the place of an earlier one, on both machines."""

import json
import zipfile

import pytest

from tain import AssetError
from tain.building import build, output
from tain.building.errors import BuildError
from tain.built.manifest import Manifest, digest
from tain.built.unpacking import unpack
from tain.cli.main import main


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def held(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in (output.MARK, "unpacked.json"))
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.mark.parametrize(
    ("files", "arguments", "complaint"),
    [
        ({"out/thesis.txt": "mine"}, [], "has files that tain build did not make"),
        ({"out": "mine"}, [], "is not a folder"),
        ({}, ["-o", "."], "has files that tain build did not make"),
        ({"out.zip": "mine"}, ["--zip"], "out.zip was not made by tain build"),
        ({}, ["--name", "a/b"], "cannot be a program's name"),
        ({}, ["--name", "NUL"], "cannot be a program's name"),
        ({}, ["--name", "licences"], "cannot be a program's name"),
        ({"icon.png": "words"}, ["--icon", "icon.png"], "cannot be an icon"),
        ({"pyproject.toml": "[tool.tain.build]\nincludes = []"}, [], "has no setting 'includes'"),
        ({"pyproject.toml": "[tool.tain.build]\ninclude = ['art']"}, [], "has no such file"),
        ({"main.py": "import rules", "rules.py": "def ("}, [], "rules.py, line 1"),
        ({"main.py": "def setup(world):\n    1 / 0"}, [], "the game does not start"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(files, arguments, complaint, tmp_path, monkeypatch, capsys):
    write(tmp_path, {"main.py": "def setup(world): pass", **files})
    monkeypatch.chdir(tmp_path)
    before = sorted(tmp_path.rglob("*")), held(tmp_path)
    assert main(["build", "main.py", "-o", "out", *arguments]) == 1
    assert complaint in capsys.readouterr().err
    assert (sorted(tmp_path.rglob("*")), held(tmp_path)) == before


def test_without_pyinstaller_it_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(build, "find_spec", lambda name: None)
    assert main(["build", "teapot", "-o", str(tmp_path)]) == 1
    assert "pip install" in capsys.readouterr().err


def make(folder, files):
    output.check_output(folder)
    with output.drafting(folder) as draft:
        write(draft, files)


def test_a_build_replaces_only_what_the_last_one_made(tmp_path):
    make(tmp_path, {"old name": "1", "_internal/gone": "1"})
    write(tmp_path, {"read me.txt": "mine"})
    make(tmp_path, {"game": "2", "_internal/new": "2"})
    assert held(tmp_path) == (second := {"game": "2", "_internal/new": "2", "read me.txt": "mine"})
    with pytest.raises(BuildError, match="was not made by tain build"):
        make(tmp_path, {"read me.txt": "3"})
    assert held(tmp_path) == second


def test_an_interrupted_build_leaves_the_last_one(tmp_path):
    make(tmp_path / "out", {"game": "1"})
    for folder in ("out", "new/er/still"):
        with pytest.raises(KeyboardInterrupt), output.drafting(tmp_path / folder) as draft:
            write(draft, {"game": "2"})
            raise KeyboardInterrupt
    assert held(tmp_path) == {"out/game": "1"} and not (tmp_path / "new/er/still").exists()


def test_a_zip_holds_one_folder_and_may_be_made_again(tmp_path):
    for text in "12":
        make(tmp_path / "v1.0", {"game": text})
        output.write_archive(tmp_path / "v1.0", "Mön jeu", output.archive_of(tmp_path / "v1.0"))
    with zipfile.ZipFile(tmp_path / "v1.0.zip") as archive:
        assert archive.namelist() == ["Mön jeu/game"] and archive.read("Mön jeu/game") == b"2"


@pytest.fixture
def start(tmp_path):
    """Start a build that has these files, and give what the player's copy then holds."""

    def start(files):
        write(tmp_path / "build", files)
        unpack(tmp_path / "build", {name: digest(tmp_path / "build" / name) for name in files}, tmp_path / "copy")
        return held(tmp_path / "copy")

    return start


def test_the_next_build_brings_its_files_and_keeps_what_play_wrote(start, tmp_path):
    start({"main.py": "1", "gone.py": "1", "art/a.png": "1", "best.txt": "1"})
    write(tmp_path / "copy", {"best.txt": "played", "slot.save": "played"})
    second = {"main.py": "2", "art/a.png": "2", "best.txt": "2"}
    assert start(second) == {**second, "best.txt": "played", "slot.save": "played"}


def test_a_damaged_record_of_the_copy_deletes_nothing_outside_it(start, tmp_path):
    start({"main.py": "1"})
    outside = {"../build/main.py": "", str(tmp_path / "build" / "main.py"): "", "x" * 5000: ""}
    for record in (json.dumps(outside), "[" * 100_000):
        write(tmp_path / "copy", {"unpacked.json": record})
        assert start({"main.py": "2"}) == {"main.py": "2"} and (tmp_path / "build" / "main.py").exists()


def test_a_damaged_manifest_is_named(tmp_path):
    for text in ('{"name": "Ga', json.dumps(dict.fromkeys(Manifest._fields, ""))):
        write(tmp_path, {"game.json": text})
        with pytest.raises(AssetError, match=r"game\.json is missing or damaged"):
            Manifest.read(tmp_path)
