"""`tain new`."""

import json
import subprocess
import sys
import tomllib
from importlib.metadata import Distribution

import numpy as np
import pytest
from packaging.requirements import Requirement

from tain import Mirror, Renderer, load
from tain.cli import scaffold
from tain.cli.main import main

FILES = [".gitignore", "README.md", "main.py", "pyproject.toml", "scenery.py", "test_main.py"]


def project_of(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def engine_urls(folder):
    return [each.url for each in map(Requirement, project_of(folder)["dependencies"]) if each.name == "tain"]


@pytest.fixture
def installed_with(tmp_path, monkeypatch):
    """`installed_with(*records)`: the installed copies of tain have these as their direct_url.json, or None."""

    def installed_with(*records):
        folders = [tmp_path / f"{number}.dist-info" for number in range(len(records))]
        for folder, record in zip(folders, records, strict=True):
            folder.mkdir()
            if record:
                (folder / "direct_url.json").write_text(json.dumps(record))
        monkeypatch.setattr(scaffold, "distributions", lambda name: map(Distribution.at, folders))

    return installed_with


def test_its_own_tests_pass(tmp_path, capsys):
    folder = tmp_path / "games" / "My Café"
    assert main(["new", str(folder)]) == 0
    assert f'cd "{folder}"' in capsys.readouterr().out
    assert sorted(path.name for path in folder.iterdir()) == [".github", *FILES]
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0 and "4 passed" in done.stdout, done.stdout


def test_the_teapot_shows_in_the_mirror_alone(tmp_path):
    main(["new", str(tmp_path)])
    world = load(tmp_path / "main.py")

    def red_pixels():
        renderer.draw(world)
        red, green, _ = np.moveaxis(renderer.read().astype(int), -1, 0)
        return np.count_nonzero((red > 100) & (red > 4 * green))

    with Renderer(size=(480, 270), quality="software") as renderer:
        assert red_pixels() > 50
        world.single(Mirror).reflectivity = 0
        assert red_pixels() == 0


@pytest.mark.parametrize("name", FILES)
def test_it_writes_nothing_if_a_file_is_there(name, tmp_path, capsys):
    (tmp_path / name).write_text("mine")
    assert main(["new", str(tmp_path)]) == 1
    assert name in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_it_does_not_write_through_a_dangling_link(tmp_path, symlinks):
    (tmp_path / "main.py").symlink_to(tmp_path / "elsewhere.py")
    assert main(["new", str(tmp_path)]) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["main.py"]


def test_other_files_stay_and_a_file_is_no_folder(tmp_path, capsys):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    assert main(["new", str(tmp_path)]) == 0
    assert main(["new", str(notes)]) == 1
    assert "not a folder" in capsys.readouterr().err
    assert notes.read_text() == "mine"


@pytest.mark.parametrize(
    ("folder", "name"),
    [("My Game!", "my-game"), ("Été", "ete"), ("игра", "game"), ("Tain", "tain-game"), ("a'$b", "a-b")],
)
def test_any_folder_gives_a_valid_name(folder, name, tmp_path):
    main(["new", str(tmp_path / folder)])
    assert project_of(tmp_path / folder)["name"] == name


@pytest.mark.parametrize(
    ("record", "url"),
    [
        ({"url": "file:///my%20code/tain", "dir_info": {"editable": True}}, "file:///my%20code/tain"),
        (
            {"url": "file:///tain-0.1.0-py3-none-any.whl", "archive_info": {"hashes": {"sha256": "ab12"}}},
            "file:///tain-0.1.0-py3-none-any.whl#sha256=ab12",
        ),
        (
            {
                "url": "https://example.com/a.git",
                "vcs_info": {"vcs": "git", "commit_id": "c0ffee"},
                "subdirectory": "b",
            },
            "git+https://example.com/a.git@c0ffee#subdirectory=b",
        ),
        (
            {"url": "file:///code/tain", "vcs_info": {"vcs": "git", "commit_id": "c0ffee"}},
            "git+file://localhost/code/tain@c0ffee",
        ),
    ],
)
def test_tain_is_pinned_to_where_it_came_from(record, url, installed_with, tmp_path, capsys):
    installed_with(None, record)  # the first is a checkout's egg-info
    main(["new", str(tmp_path / "game")])
    assert engine_urls(tmp_path / "game") == [url]
    assert Requirement(project_of(tmp_path / "game")["dependencies"][0]).extras == {"inspector"}
    said = capsys.readouterr().out
    assert "pip install ." in said and ("from this computer" in said) == ("file:" in url)


def test_tain_is_left_out_where_its_origin_is_unknown(installed_with, tmp_path, capsys):
    installed_with(None)
    assert main(["new", str(tmp_path / "game")]) == 0
    assert engine_urls(tmp_path / "game") == []
    assert "pyproject.toml" in capsys.readouterr().out
